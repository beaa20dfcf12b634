#pragma once

#include "core/native_depth.hpp"
#include "core/operation.hpp"
#include "cpu/constant.hpp"
#include "cpu/depth.hpp"
#include "filters/resize/tap_table.hpp"

/// A reduction by a half is the mean of four samples. For integers that needs no wider lanes than
/// the samples' own, and gives the bytes that floats do.
namespace cv::oclfilters::cpu {

/// Calls `visit` with a sample and the number of channels as a constant, but only if a pixel of
/// this type is exactly one lane of a vector. Only such types are halved here.
template <class Visit>
void withPixelAsLane(int type, const Visit& visit) {
    if (!isNativeDepth(CV_MAT_DEPTH(type))) {
        return;
    }
    withNativeSample(CV_MAT_DEPTH(type), [&](auto sample) {
        withConstant<1, 2, 4>(CV_MAT_CN(type), [&](auto channels) {
            if constexpr (channels() > 0 && channels() * sizeof(sample) <= sizeof(uint64_t)) {
                visit(sample, channels);
            }
        });
    });
}

/// The part of the output, from its origin on, that `halve` can compute. It is empty for most
/// tables and types.
Size halvedPart(const TapTable& x, const TapTable& y, int sourceType, int outputType);

/// The strip must lie within halvedPart.
void halve(const Source<Mat>& source, const Target<Mat>& strip, bool tiesUp);

}  // namespace cv::oclfilters::cpu
