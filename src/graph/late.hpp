#pragma once

#include "graph/operations.hpp"

namespace cv::oclfilters {

/// A call such as `gaussian(in, s)`, where the operation wants a constant and got a formula of
/// parameters or sizes. Such formulas are the call's settings. A LateCall holds the call's place in
/// a graph until the settings have values.
class LateCall {
public:
    /// Makes the call now if it has no settings, and otherwise returns a node that waits for them.
    static Value orNow(const NamedOperation& operation, Terms terms);

    [[nodiscard]] const std::string& name() const { return operation_.name; }

    /// How many of its node's operands are settings. They come last.
    [[nodiscard]] int settings() const { return settings_; }

    [[nodiscard]] Expr make(const std::vector<Expr>& operands, const std::vector<double>& settings,
                            WeightCount& weights) const;

private:
    LateCall(const NamedOperation& operation, Terms terms)
        : operation_(operation), terms_(std::move(terms)) {}

    const NamedOperation& operation_;
    Terms terms_;                     ///< Their formulas have been moved to the node.
    std::vector<bool> holdSettings_;  ///< Whether each term holds settings.
    int settings_ = 0;
};

}  // namespace cv::oclfilters
