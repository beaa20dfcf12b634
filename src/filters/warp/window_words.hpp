#pragma once

#include "filters/warp/locator.hpp"

namespace cv::oclfilters::cpu {

/// The windows of a run of pixels. Each row of a window is copied as 32-bit words, and the same
/// word of all the windows lies side by side. So vectors take one pixel in each lane, whatever the
/// type.
struct WindowWords {
    WindowWords(size_t taps, size_t pixelBytes)
        : rows(taps),
          rowWords(divUp(taps * pixelBytes, 4)),
          words(Mat::zeros(static_cast<int>(rows * rowWords), PositionRun::LENGTH, CV_32S)) {}

    /// How many bytes `gather` reads in each row of a window.
    [[nodiscard]] size_t readBytes() const {
        return rowWords == 1 ? 4 : alignSize(4 * rowWords, 16);
    }

    /// Copies the windows that start at these offsets from `first`, in rows that are `step` apart.
    /// The range starts at a whole vector, here and in `weigh`.
    void gather(const uchar* first, size_t step, const int* offsets, Range range);

    /// Sets one row of one pixel's window.
    void set(size_t pixel, size_t row, const uint32_t* from) {
        for (size_t word = 0; word < rowWords; ++word) {
            words.ptr<uint32_t>()[(row * rowWords + word) * PositionRun::LENGTH + pixel] =
                from[word];
        }
    }

    /// Gives a row of `values` for each channel, which starts with the range's first pixel.
    void weigh(const Sampler& sampler, int depth, const PositionRun& run, Range range,
               Mat_<float>& values) const;

    size_t rows;
    size_t rowWords;
    Mat words;
};

/// We prefetch this many rows below each window, because the next output rows mostly read there.
/// The processor's own prefetcher cannot follow a path that crosses rows.
constexpr size_t ROWS_AHEAD = 2;

}  // namespace cv::oclfilters::cpu
