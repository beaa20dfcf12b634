// Functions that are written in the arithmetic that both backends already have.

#include "graph/formulas.hpp"

namespace cv::oclfilters {
namespace {

/// The coefficients start with that of the highest power.
Expr polynomial(const Expr& x, std::initializer_list<double> coefficients) {
    Expr sum = *coefficients.begin();
    for (const auto* next = coefficients.begin() + 1; next != coefficients.end(); ++next) {
        sum = mulAdd(x, sum, *next);
    }
    return sum;
}

/// The sine of x less this many half turns, which leaves an angle of about a quarter turn at most.
/// The result is negated if `flips` is odd.
Expr reducedSine(const Expr& x, const Expr& halfTurns, const Expr& flips) {
    constexpr double PI_HIGH = static_cast<float>(CV_PI);
    // The clamps keep the result of a huge angle in range, though it has no digits left.
    const Expr r = clamp(mulAdd(halfTurns, PI_HIGH - CV_PI, mulAdd(halfTurns, -PI_HIGH, x)), -2, 2);
    const Expr square = r * r;
    // The last term of the series is raised a little, so that the cosine of 0 comes out as 1.
    const Expr taylor = polynomial(
        square, {2e-10, -1.0 / 39916800, 1.0 / 362880, -1.0 / 5040, 1.0 / 120, -1.0 / 6});
    const Expr sine = clamp(mulAdd(r * square, taylor, r), -1, 1);
    return select(flips * 0.5 == floor(flips * 0.5), sine, -sine);
}

Expr arcTangent(const Expr& y, const Expr& x) {
    const Expr rise = abs(y);
    const Expr run = abs(x);
    // min and max keep a NaN only in first place, so the two take their operands in opposite
    // orders.
    const Expr slope = select(rise == run, run != 0, min(rise, run) / max(run, rise));
    const Expr square = slope * slope;
    // This is a least-squares fit from 0 to 1, with an error of 2e-8 in the angle.
    const Expr fit = polynomial(square, {0.00289480987, -0.0162631992, 0.0430394026, -0.0753739785,
                                         0.106589405, -0.142092264, 0.199935425, -0.333331424});
    Expr angle = mulAdd(slope * square, fit, slope);
    angle = select(rise > run, CV_PI / 2 - angle, angle);
    // The bits tell the sign of a zero too.
    angle = select(bitsOf(x) < 0, CV_PI - angle, angle);
    return select(bitsOf(y) < 0, -angle, angle);
}

Expr lessWholeMultiple(const Expr& a, const Expr& b) {
    return mulAdd(-floor(a / b), b, a);
}

}  // namespace

std::optional<Expr> spelledOut(Op op) {
    static const Expr A = Expr::input(0);
    static const Expr B = Expr::input(1);
    switch (op) {
    case Op::SIN: {
        const Expr halfTurns = round(A * (1 / CV_PI));
        return reducedSine(A, halfTurns, halfTurns);
    }
    case Op::COS: {
        const Expr halfTurns = floor(A * (1 / CV_PI));
        return reducedSine(A, halfTurns + 0.5, halfTurns + 1);
    }
    case Op::ATAN2:
        return arcTangent(A, B);
    case Op::MODULO: {
        // The second step corrects for a quotient that was rounded. A quotient that underflowed to
        // 0 leaves a tiny remainder of the wrong sign.
        const Expr rest = lessWholeMultiple(lessWholeMultiple(A, B), B);
        return select(rest * B < 0, 0, rest);
    }
    default:
        return std::nullopt;
    }
}

}  // namespace cv::oclfilters
