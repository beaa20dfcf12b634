#pragma once

#include <algorithm>
#include <vector>

#include <opencv2/core.hpp>

#include "core/geometry.hpp"
#include "core/operation.hpp"
#include "cpu/prefetch.hpp"

namespace cv::oclfilters::cpu {

/// The size of the widest vector of any target, and the floats that it holds.
constexpr int VECTOR_BYTES = 64;
constexpr int MOST_LANES = VECTOR_BYTES / sizeof(float);

/// A row length for at least `samples` floats: whole cache lines, and an odd number of them, so
/// that the rows of a window do not compete for the same cache sets.
constexpr int cacheFriendlyPitch(int samples) {
    constexpr int LINE = 64 / sizeof(float);
    return (ceilDiv(samples, LINE) | 1) * LINE;
}

/// A plan for filling a line of pixels that may run past the image's left and right edges. Border
/// pixels are copied from elsewhere in the line where they can be, so a wide border costs little.
class BorderedLine {
public:
    /// The line covers `width` whole-image columns, starting at `left`.
    BorderedLine(Axis axis, int border, int left, int width);
    BorderedLine(const Source<Mat>& source, int left, int width)
        : BorderedLine(source.axisX(), source.border, left, width) {}

    /// `write(column, count, out)` writes the values of `count` pixels from that buffer column.
    template <class T, class Write>
    void fill(T* line, ptrdiff_t channels, const Write& write) const {
        produce(line, channels, write);
        complete(line, channels);
    }

    /// The first half of `fill`: the pixels that come from the buffer.
    template <class T, class Write>
    void produce(T* line, ptrdiff_t channels, const Write& write) const {
        for (const Run& run : produced_) {
            write(run.from, run.count, line + run.to * channels);
        }
    }

    /// The second half: the pixels that are blank, or repeat others of the line. Blank pixels are
    /// zero, unless they are copied from a line of `blanks`.
    template <class T>
    void complete(T* line, ptrdiff_t channels, const T* blanks = nullptr) const {
        for (const Run& run : blank_) {
            if (blanks != nullptr) {
                std::copy_n(blanks, run.count * channels, line + run.to * channels);
            } else {
                std::fill_n(line + run.to * channels, run.count * channels, T{});
            }
        }
        for (const Run& run : copied_) {
            std::copy_n(line + run.from * channels, run.count * channels, line + run.to * channels);
        }
    }

private:
    struct Run {
        int from;
        int to;
        int count;
    };

    static void append(std::vector<Run>& runs, int from, int to);

    std::vector<Run> produced_;
    std::vector<Run> blank_;
    std::vector<Run> copied_;
};

/// Describes the source row to prefetch, from the whole-image position `start` on. `channels` is
/// the output's channel count. A row outside the buffer is not prefetched.
inline Upcoming upcomingAt(const Source<Mat>& source, Point start, int channels) {
    const Point at = start - source.origin;
    if (at.y < 0 || at.y >= source.pixels.rows) {
        return {};
    }
    return {source.pixels.ptr(at.y, std::clamp(at.x, 0, source.pixels.cols - 1)),
            source.pixels.elemSize() / channels};
}

/// Finds the pixels of any whole-image row, inside the image or beyond it.
class BorderedRows {
public:
    explicit BorderedRows(const Source<Mat>& source);

    [[nodiscard]] const uchar* at(int y, int column) const {
        const bool blank = !zeros_.empty() && !axis_.holds(y);
        return (blank ? zeros_.data() : pixels_.ptr(axis_.index(y))) + column * pixels_.elemSize();
    }

private:
    Mat pixels_;
    Axis axis_;
    std::vector<uchar> zeros_;  ///< The row beyond a constant border.
};

/// One row that repeats a pixel `count` times, which is at least once.
Mat rowOf(const Mat& pixel, int count);

/// Fills a tile with the pixels from this whole-image position on, inside the image or beyond it.
void copyExtended(const Source<Mat>& source, Point origin, Mat tile);

}  // namespace cv::oclfilters::cpu
