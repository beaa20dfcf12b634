#pragma once

#include "graph/node.hpp"
#include "graph/sized.hpp"

namespace cv::oclfilters {

/// An operation whose formula depends on the types of its arguments, as a colour conversion depends
/// on their depth. It is one node until the inputs have types, and is then replaced by that
/// formula.
struct Composite {
    /// Takes the images and then the scalars, and for each image the narrowest type that is known
    /// to hold its values. Refuses types that it does not take.
    using Rewrite = std::function<Expr(const std::vector<Expr>&, const std::vector<int>& types)>;

    enum Kind {
        PICTURE,     ///< The result has its images' common size.
        BY_CHANNEL,  ///< As PICTURE, and the images' channels combine as in arithmetic.
        STATISTIC    ///< The result fits any size.
    };

    Builtin::Call call;
    Kind kind;
    std::vector<Scalar> scalars;  ///< These are its last operands.
    Rewrite rewrite;
};

Expr composite(Builtin::Call call, std::vector<Expr> images, std::vector<Scalar> scalars,
               Composite::Rewrite rewrite, Composite::Kind kind = Composite::PICTURE);

/// The call of a filter or a composite, or null for any other action.
const Builtin::Call* callOf(const Action& action);

/// Refuses any depth but 8U, or with `takes16Bits` any but 8U and 16U. The message advises
/// rounding.
void checkUnsigned(const char* function, int type, bool takes16Bits);

}  // namespace cv::oclfilters
