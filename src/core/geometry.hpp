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

}  // namespace cv::oclfilters
