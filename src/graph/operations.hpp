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
    std::function<Value(const Terms&)> make;  ///< Takes what the signature has completed.
    std::string help;
    std::string example;             ///< Its arguments.
    std::optional<Action> action{};  ///< If it is one node that is no filter.
    std::string group{};
};

const std::vector<NamedOperation>& operations();

/// Null if there is none.
const NamedOperation* findOperation(std::string_view name);

/// The operator's sign or the function's name, as in text. `index` is that of an Action.
std::string spelling(Op op, int index = 0);

}  // namespace cv::oclfilters
