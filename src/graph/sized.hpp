#pragma once

#include "core/arguments.hpp"
#include "graph/builtin.hpp"

/// Nodes whose passes are made for each call, from the sizes and the parameters.
namespace cv::oclfilters {

using Scalars = std::vector<double>;

/// An argument that is worked out for each call, from the inputs' sizes and the parameters.
struct Scalar {
    enum Kind { SIDE, OFFSET, FACTOR, PERCENT, FINITE };

    const char* name;
    Kind kind;
    Expr formula;

    void check(const Arguments& arguments, double value) const;

    /// Refuses a formula that reads pixels, and a bad constant.
    void check(const Arguments& arguments) const;
};

struct SizedRules {
    std::function<Builtin::Output(int sourceDepth)> output;
    std::function<Size2d(Size argument, const Scalars& scalars)> size;
    std::function<Sequence(const Builtin::Use& use)> passes;
    std::optional<int> ownType{};
    Builtin::Scope scope = Builtin::Scope::NEW_SIZE;
    std::function<void(const std::vector<int>& types)> check{};
};

/// Makes such a node. Constant scalars are checked here, and the others when the sizes are known.
Expr sized(std::vector<Expr> images, Builtin::Call call, std::vector<Scalar> scalars,
           SizedRules rules);

inline auto always(Builtin::Output output) {
    return [=](int /*sourceDepth*/) { return output; };
}

inline Size2d sameSize(Size argument, const Scalars& /*scalars*/) {
    return argument;
}

/// The size that the first two scalars give.
inline Size2d givenSize(Size /*argument*/, const Scalars& scalars) {
    return {scalars[0], scalars[1]};
}

}  // namespace cv::oclfilters
