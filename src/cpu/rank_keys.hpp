#pragma once

#include <cstdint>

#include <opencv2/core.hpp>

#include "core/operation.hpp"
#include "cpu/bordered_line.hpp"
#include "cpu/depth.hpp"

/// Rank filters compare integer keys, because no two processors agree on the minimum of a NaN or of
/// two zeros. An integer sample is its own key. This must match opencl/common/rank.cl.
namespace cv::oclfilters::cpu {

/// Calls `visit` with a value of the key type of this depth, which is as wide as its sample.
template <class Visit>
void withKey(int depth, const Visit& visit) {
    switch (depth) {
    case CV_32F:
        return visit(int32_t{});
    case CV_64F:
        return visit(int64_t{});
    default:
        return withIntegerSample(depth, visit);
    }
}

/// Reads the keys of the same columns from any whole-image row, inside the image or beyond it.
class KeyLines {
public:
    /// `blank` is the pixel beyond a constant border, or empty for zero. The source must outlive
    /// this.
    KeyLines(const Source<Mat>& source, int left, int width, const Mat& blank = {});

    void read(int y, uchar* keys) const;

private:
    const Source<Mat>& source_;
    BorderedLine line_;
    Axis rows_;
    Mat blanks_;
};

/// The keys of an area that may run past the image's edges. Do not write to the result, since it
/// may share the source's memory.
Mat keysOf(const Source<Mat>& source, Rect area);

}  // namespace cv::oclfilters::cpu
