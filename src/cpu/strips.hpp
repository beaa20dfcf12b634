#pragma once

#include <functional>

#include <opencv2/core.hpp>

#include "core/operation.hpp"

namespace cv::oclfilters::cpu {

/// Cuts the target into strips of at least `minRows` rows, and computes them on OpenCV's threads.
/// Called from within a strip, it stays on that thread.
void forEachStrip(const Target<Mat>& target, int minRows,
                  const std::function<void(const Target<Mat>&)>& compute);

/// The same for rows that each take as long as this many samples.
void forEachStrip(int rows, double rowSamples, int minRows,
                  const std::function<void(Range)>& compute);

/// Cuts the target into columns of equal width, up to about `maxCols`, and computes them in turn.
void forEachBand(const Target<Mat>& target, int maxCols,
                 const std::function<void(const Target<Mat>&)>& compute);
void forEachBand(int cols, int maxCols, const std::function<void(Range)>& compute);

/// Cuts the target into tiles of equal size, up to `most`, and computes them on OpenCV's threads.
void forEachTile(const Target<Mat>& target, Size most,
                 const std::function<void(const Target<Mat>&)>& compute);

/// The size in which a loop that takes one pixel at a time should go over these images. If none has
/// gaps they are one long row, so that a narrow image does not pay for the start of each.
template <class... Others>
Size inLongestRows(const Mat& image, const Others&... others) {
    // A continuous Mat has no more samples than an int holds.
    const bool isOneRow = (image.isContinuous() && ... && others.isContinuous());
    return isOneRow ? Size(image.rows * image.cols, 1) : Size(image.cols, image.rows);
}

}  // namespace cv::oclfilters::cpu
