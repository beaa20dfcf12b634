#include "filters/morphology/element.hpp"

#include <algorithm>

#include "core/geometry.hpp"

namespace cv::oclfilters {
namespace {

constexpr int GROWTH = 4;
const Point ACROSS(1, 0);
const Point DOWN(0, 1);

/// Appends where spans must start to cover `length` pixels from `first` on. The last may overlap.
void cover(Point first, Point direction, int length, int span, std::vector<Point>& offsets) {
    for (int start = 0; start < length; start += span) {
        offsets.push_back(first + direction * std::min(start, length - span));
    }
}

std::vector<Level> levelsOfRectangle(Size size) {
    std::vector<Level> levels;
    for (const auto& [direction, length] : {std::pair(DOWN, size.height), {ACROSS, size.width}}) {
        for (int span = 1, grown = 0; span < length; span = grown) {
            // A few more offsets in the last fold cost less than one more fold.
            grown = length <= (GROWTH + 3) * span ? length : GROWTH * span;
            cover({}, direction, grown, span, levels.emplace_back().grow);
        }
    }
    if (levels.empty()) {
        return {{{}, {Point()}}};
    }
    std::swap(levels.back().grow, levels.back().pick);
    return levels;
}

}  // namespace

Element Element::of(const Mat_<uchar>& mask, Point anchor) {
    Element element{mask.size(), anchor};
    if (countNonZero(mask) == element.size.area()) {
        return element;
    }
    for (int y = 0; y < mask.rows; ++y) {
        for (int x = 0; x < mask.cols; ++x) {
            if (mask(y, x) != 0 && x > 0 && mask(y, x - 1) != 0) {
                ++element.chords.back().width;
            } else if (mask(y, x) != 0) {
                element.chords.emplace_back(x, y, 1, 1);
            }
        }
    }
    return element;
}

bool Element::holdsAnchor() const {
    return isRectangle() || std::any_of(chords.begin(), chords.end(),
                                        [&](Rect chord) { return chord.contains(anchor); });
}

Element Element::trimmedFor(Size whole) const {
    if (!isRectangle()) {
        return *this;
    }
    // No border rule has a period of more than twice the image.
    const Rect kept = Rect(-anchor, size) & expanded({0, 0, 1, 1}, whole * 2);
    return {kept.size(), -kept.tl()};
}

std::vector<Level> Element::levels() const {
    if (isRectangle()) {
        return levelsOfRectangle(size);
    }
    std::vector<Level> levels(1);
    for (const Rect chord : chords) {
        size_t level = 0;
        int span = 1;
        for (; GROWTH * span <= chord.width; span *= GROWTH) {
            if (++level == levels.size()) {
                cover({}, ACROSS, GROWTH * span, span, levels.emplace_back().grow);
            }
        }
        cover(chord.tl(), ACROSS, chord.width, span, levels[level].pick);
    }
    return levels;
}

Size extentOf(const std::vector<Point>& offsets) {
    Size extent;
    for (const Point offset : offsets) {
        extent = larger(extent, offset);
    }
    return extent;
}

}  // namespace cv::oclfilters
