#pragma once

#include <opencv2/oclfilters.hpp>

/// Keeps pixels that are transparent, or are holes, from affecting the others.
namespace oclfilter {

/// Gives such pixels the colours of visible ones, as far out as `reach`. `opacity` is from 0 to 1.
cv::oclfilters::Expr withoutHiddenColours(const cv::oclfilters::Expr& colour,
                                          const cv::oclfilters::Expr& opacity, cv::Size reach);

constexpr const char* STATISTICS = "minOf|maxOf|meanOf|stdOf|percentile|otsu|triangle";

/// Put before a formula, these definitions make its statistics constants, so that its reach is that
/// of its filters alone.
constexpr const char* STATISTICS_AS_CONSTANTS =
    "minOf(x) = 0; maxOf(x) = 1; meanOf(x) = 1; stdOf(x) = 1; percentile(x, p) = p; otsu(x) = 1;"
    "triangle(x) = 1;";

/// The name of the opacity in the definitions below.
constexpr const char* SHOWN = "shown_";

/// Put before a formula, these definitions make its statistics skip hidden pixels, as they skip
/// NaN.
constexpr const char* STATISTICS_OF_WHAT_SHOWS =
    "only_(x) = select(resizeLike(shown_, x, INTER_NEAREST) > 0, x, sqrt(-1 - abs(x)));"
    "minOf(x) = minOf(only_(x)); maxOf(x) = maxOf(only_(x)); meanOf(x) = meanOf(only_(x));"
    "stdOf(x) = stdOf(only_(x)); percentile(x, p) = percentile(only_(x), p);";

}  // namespace oclfilter
