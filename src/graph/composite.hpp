#pragma once

#include "graph/sized.hpp"

namespace cv::oclfilters {

/// A function whose formula depends on the types of its arguments, as a colour conversion depends
/// on their depth. It is one node until the inputs have types, and is then written out.
class Composite final : public Builtin {
public:
    /// Takes the images and then the scalars, and for each image the narrowest type that is known
    /// to hold its values. Refuses types that it does not take.
    using Rewrite = std::function<Expr(const std::vector<Expr>&, const std::vector<int>& types)>;

    /// The size of a statistic is any, and that of another composite is its images' common one.
    enum Kind { PICTURE, STATISTIC };

    Composite(Call call, Kind kind, int images, Rewrite rewrite)
        : Builtin(std::move(call)), kind_(kind), images_(images), rewrite_(std::move(rewrite)) {}

    [[nodiscard]] Kind kind() const { return kind_; }
    [[nodiscard]] int images() const override { return images_; }
    [[nodiscard]] const Rewrite& rewrite() const { return rewrite_; }
    [[nodiscard]] Sequence passes(const Use& /*use*/) const override { return {}; }

private:
    Kind kind_;
    int images_;
    Rewrite rewrite_;
};

Expr composite(Builtin::Call call, std::vector<Expr> images, const std::vector<Scalar>& scalars,
               Composite::Rewrite rewrite, Composite::Kind kind = Composite::PICTURE);

/// The same values, once `check` has accepted their type.
Expr ofCheckedType(const Expr& x, const std::string& name, std::function<void(int type)> check);

/// Refuses any depth but 8U, and 16U if it takes that too, with the advice to round.
void checkUnsigned(const char* function, int type, bool takes16Bits);

}  // namespace cv::oclfilters
