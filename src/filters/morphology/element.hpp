#pragma once

#include <vector>

#include <opencv2/core.hpp>

namespace cv::oclfilters {

/// One step towards the extreme under an element. A fold takes the extreme of an image over a list
/// of offsets, none of them negative.
struct Level {
    std::vector<Point> grow;  ///< Folds the image into the one that this level and the next read.
    std::vector<Point> pick;  ///< Folds that image into the result.
};

/// A flat structuring element.
struct Element {
    Size size;
    Point anchor;
    std::vector<Rect> chords{};  ///< The runs of each row. A full rectangle lists none.

    /// `mask` has one non-zero entry at least.
    static Element of(const Mat_<uchar>& mask, Point anchor);

    [[nodiscard]] bool isRectangle() const { return chords.empty(); }
    [[nodiscard]] bool holdsAnchor() const;

    /// Shrinks a rectangle that is far larger than the image. The part that is removed covers only
    /// repeats of pixels that the rest covers, so the result is the same.
    [[nodiscard]] Element trimmedFor(Size whole) const;

    /// Each level holds the extremes of spans four times as long as the one before, so that at most
    /// four of them cover a chord of any length. The last fold along a rectangle's side may take up
    /// to seven. Offsets count from the element's top left.
    [[nodiscard]] std::vector<Level> levels() const;
};

/// How much smaller a fold over these offsets leaves an image.
Size extentOf(const std::vector<Point>& offsets);

}  // namespace cv::oclfilters
