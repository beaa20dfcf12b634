#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "graph/signature.hpp"

/// The table of operations. The parser, `describe`, the tool's help and docs/operations.md read it.
namespace cv::oclfilters {

struct NamedOperation {
    std::string name;
    Signature signature;
    /// It takes the terms that Signature::completed returns.
    std::function<Value(const Terms&)> make;
    std::string help;
    std::string example;  ///< The arguments of an example call.
    /// This is set if the operation is a single node that is not a filter.
    std::optional<Action> action{};
    std::string group{};
};

const std::vector<NamedOperation>& operations();

/// Returns null if no operation has this name.
const NamedOperation* findOperation(std::string_view name);

/// The operator's sign or the function's name, as in text. `index` is that of an Action.
std::string spelling(Op op, int index = 0);

}  // namespace cv::oclfilters
