#include "cpu/strips.hpp"

#include <algorithm>
#include <cstdint>

#include "core/geometry.hpp"

namespace cv::oclfilters::cpu {
namespace {

/// Waking a thread costs about as much as filtering this many samples.
constexpr int64_t MIN_STRIP_SAMPLES = 1 << 15;
/// The filters that take tiles spend longer on a sample.
constexpr int64_t MIN_TILED_SAMPLES = MIN_STRIP_SAMPLES / 8;
/// More strips than threads, so that a thread that starts late does not hold up the rest.
constexpr int64_t STRIPS_PER_THREAD = 4;

int boundary(int extent, int part, int parts) {
    return static_cast<int>(int64_t{extent} * part / parts);
}

}  // namespace

void forEachStrip(int rows, double rowSamples, int minRows,
                  const std::function<void(Range)>& compute) {
    const auto samples = static_cast<int64_t>(rows * rowSamples);
    const auto strips =
        static_cast<int>(std::min({STRIPS_PER_THREAD * getNumThreads(), samples / MIN_STRIP_SAMPLES,
                                   int64_t{rows / minRows}}));
    if (strips <= 1) {
        compute({0, rows});
        return;
    }
    parallel_for_(Range(0, strips), [&](const Range& range) {
        for (int strip = range.start; strip < range.end; ++strip) {
            compute({boundary(rows, strip, strips), boundary(rows, strip + 1, strips)});
        }
    });
}

void forEachStrip(const Target<Mat>& target, int minRows,
                  const std::function<void(const Target<Mat>&)>& compute) {
    forEachStrip(target.pixels.rows, target.pixels.cols * target.pixels.channels(), minRows,
                 [&](Range rows) {
                     if (rows.size() == target.pixels.rows) {
                         return compute(target);
                     }
                     compute({target.pixels.rowRange(rows), target.origin + Point(0, rows.start)});
                 });
}

void forEachBand(int cols, int maxCols, const std::function<void(Range)>& compute) {
    // Whole blocks of 64 pixels leave the vector loops no remainder, except in the last band.
    const int width = roundUp(ceilDiv(cols, ceilDiv(cols, std::max(maxCols, 1))), 64);
    for (int left = 0; left < cols; left += width) {
        compute({left, std::min(left + width, cols)});
    }
}

void forEachBand(const Target<Mat>& target, int maxCols,
                 const std::function<void(const Target<Mat>&)>& compute) {
    forEachBand(target.pixels.cols, maxCols, [&](Range cols) {
        compute({target.pixels.colRange(cols), target.origin + Point(cols.start, 0)});
    });
}

void forEachTile(const Target<Mat>& target, Size most,
                 const std::function<void(const Target<Mat>&)>& compute) {
    const Size size = target.pixels.size();
    const Size tiles(ceilDiv(size.width, most.width), ceilDiv(size.height, most.height));
    if (tiles.area() == 1) {
        return compute(target);
    }
    const auto computeTiles = [&](const Range& range) {
        for (int i = range.start; i < range.end; ++i) {
            const auto corner = [&](int step) {
                return Point(boundary(size.width, i % tiles.width + step, tiles.width),
                             boundary(size.height, i / tiles.width + step, tiles.height));
            };
            compute({target.pixels(Rect(corner(0), corner(1))), target.origin + corner(0)});
        }
    };
    if (Size2d(size).area() * target.pixels.channels() < MIN_TILED_SAMPLES) {
        return computeTiles({0, tiles.area()});
    }
    parallel_for_({0, tiles.area()}, computeTiles);
}

}  // namespace cv::oclfilters::cpu
