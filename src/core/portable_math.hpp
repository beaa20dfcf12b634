#pragma once

#include <algorithm>
#include <array>
#include <cmath>

/// The C library's functions differ in their last bit between processors and systems, and a 64F
/// result would show that. The functions here are as accurate, and use only arithmetic that IEEE
/// 754 fixes. OpenCV's softdouble does the same, but far more slowly.
namespace cv::oclfilters::portable {

inline constexpr auto INVERSE_FACTORIALS = [] {
    std::array<double, 22> inverses{1};
    double factorial = 1;
    for (size_t n = 1; n < inverses.size(); ++n) {
        factorial *= n;
        inverses[n] = 1 / factorial;
    }
    return inverses;
}();

/// The sum of x^i / (first + i * stride)!, as far as `last`!.
inline double series(double x, int first, int stride, int last) {
    double sum = 0;
    for (int n = last; n >= first; n -= stride) {
        sum = sum * x + INVERSE_FACTORIALS[n];
    }
    return sum;
}

// Below, ln 2 and pi are each split into a sum of parts, so that a whole multiple of the leading
// parts is exact.

/// `x` must not be above 0.
inline double exp(double x) {
    x = std::max(x, -800.0);
    const double halvings = std::floor(x * 0x1.71547652b82fep0 + 0.5);
    const double rest = x - halvings * 0x1.62e42feep-1 - halvings * 0x1.a39ef35793c76p-33;
    return std::ldexp(series(rest, 0, 1, 13), static_cast<int>(halvings));
}

/// The magnitude of `x` may be up to a few thousand.
inline double sin(double x) {
    const double halfTurns = std::floor(x * 0x1.45f306dc9c883p-2 + 0.5);
    const double rest = x - halfTurns * 0x1.921fb544p1 - halfTurns * 0x1.0b4611a6p-33 -
                        halfTurns * 0x1.3198a2e037073p-68;
    const double sine = rest * series(-rest * rest, 1, 2, 21);
    return static_cast<int>(halfTurns) % 2 == 0 ? sine : -sine;
}

}  // namespace cv::oclfilters::portable
