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

/// The part of a whole image that outputs in `area` can read. `area` lies inside the image.
inline Rect footprint(Rect area, Size reach, Size whole, int border) {
    const Rect wanted = expanded(area, reach);
    Rect held = wanted & Rect(Point(), whole);
    if (border == BORDER_WRAP && held.width < wanted.width) {
        held.x = 0;
        held.width = whole.width;
    }
    if (border == BORDER_WRAP && held.height < wanted.height) {
        held.y = 0;
        held.height = whole.height;
    }
    return held;
}

/// As footprint, but for a buffer of our own. Under BORDER_WRAP it runs past the image's edge and
/// holds the periodic pixels there, unless a whole axis is shorter.
inline Rect withHalo(Rect area, Size reach, Size whole, int border) {
    if (border != BORDER_WRAP) {
        return footprint(area, reach, whole, border);
    }
    const Rect wanted = expanded(area, reach);
    return {wanted.width < whole.width ? wanted.x : 0, wanted.height < whole.height ? wanted.y : 0,
            std::min(wanted.width, whole.width), std::min(wanted.height, whole.height)};
}

}  // namespace cv::oclfilters
