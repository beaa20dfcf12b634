#pragma once

#include <algorithm>

#include <opencv2/core.hpp>

namespace cv::oclfilters {

/// Rounds toward minus infinity. `divisor` is positive.
constexpr int floorDiv(int value, int divisor) {
    return value / divisor - (value % divisor < 0 ? 1 : 0);
}

constexpr int ceilDiv(int value, int divisor) {
    return -floorDiv(-value, divisor);
}

constexpr int roundDown(int value, int multiple) {
    return floorDiv(value, multiple) * multiple;
}

constexpr int roundUp(int value, int multiple) {
    return ceilDiv(value, multiple) * multiple;
}

inline Size larger(Size a, Size b) {
    return {std::max(a.width, b.width), std::max(a.height, b.height)};
}

inline Size smaller(Size a, Size b) {
    return {std::min(a.width, b.width), std::min(a.height, b.height)};
}

inline Size reachOf(Point offset) {
    return {std::abs(offset.x), std::abs(offset.y)};
}

inline Rect expanded(Rect area, Size by) {
    return {area.x - by.width, area.y - by.height, area.width + 2 * by.width,
            area.height + 2 * by.height};
}

/// The reach of a window of this size whose `anchor` lies on the output pixel.
inline Size windowReach(Size size, Point anchor) {
    return {std::max(anchor.x, size.width - 1 - anchor.x),
            std::max(anchor.y, size.height - 1 - anchor.y)};
}

/// The pixels of a whole image that `wanted` shows, when it may run past the edges.
inline Rect footprint(Rect wanted, Size whole, int border) {
    const auto along = [&](int first, int count, int side) {
        const Range inside(std::max(first, 0), std::min(first + count, side));
        return border == BORDER_WRAP && inside.size() < count ? Range(0, side) : inside;
    };
    const Range x = along(wanted.x, wanted.width, whole.width);
    const Range y = along(wanted.y, wanted.height, whole.height);
    return {x.start, y.start, x.size(), y.size()};
}

/// Works like footprint, but for a buffer of our own. Under BORDER_WRAP the buffer runs past the
/// image's edge and holds the wrapped pixels there. If that would be as long as the image along an
/// axis, the buffer holds that whole axis instead.
inline Rect withHalo(Rect wanted, Size whole, int border) {
    if (border != BORDER_WRAP) {
        return footprint(wanted, whole, border);
    }
    return {wanted.width < whole.width ? wanted.x : 0, wanted.height < whole.height ? wanted.y : 0,
            std::min(wanted.width, whole.width), std::min(wanted.height, whole.height)};
}

}  // namespace cv::oclfilters
