#pragma once

#include <cstddef>

#include <opencv2/core.hpp>

#include "core/native_depth.hpp"

namespace cv::oclfilters::device {

inline void checkNative(int type) {
    if (CV_ELEM_SIZE1(type) > 4 || CV_MAT_CN(type) > 4) {
        CV_Error(Error::StsNotImplemented, "the kernels take neither 64F nor more than 4 channels");
    }
}

/// Checks the depth for an operation that only moves samples, and so takes more depths on the CPU
/// than the kernels do.
inline void checkNativeDepth(int depth) {
    if (!isNativeDepth(depth)) {
        CV_Error(Error::StsNotImplemented,
                 format("the kernels do not take %s", depthToString(depth)));
    }
}

struct Joint;

/// A view of pixels in a device buffer, with Mat's names so that code can be written for both. It
/// owns nothing: the device::Stream that gave it out keeps the buffer alive.
struct Image {
    void* buffer = nullptr;  ///< A cl_mem.
    size_t offset = 0;
    size_t step = 0;
    int cols = 0;
    int rows = 0;
    int pixelType = 0;
    /// If the buffer wraps host memory, this is its address, which limits the buffer's alignment.
    size_t hostAddress = 0;
    const Joint* joint = nullptr;  ///< This is set if the image is a joint's stand-in.

    static Image of(const UMat& image, void* buffer) {
        return {buffer,
                image.offset,
                image.step[0],
                image.cols,
                image.rows,
                image.type(),
                reinterpret_cast<size_t>(image.u->origdata)};
    }

    [[nodiscard]] int type() const { return pixelType; }
    [[nodiscard]] int depth() const { return CV_MAT_DEPTH(pixelType); }
    [[nodiscard]] int channels() const { return CV_MAT_CN(pixelType); }
    [[nodiscard]] size_t elemSize() const { return CV_ELEM_SIZE(pixelType); }
    [[nodiscard]] size_t elemSize1() const { return CV_ELEM_SIZE1(pixelType); }

    /// The same samples with another channel count.
    [[nodiscard]] Image reshape(int newChannels) const {
        Image reshaped = *this;
        reshaped.cols = cols * channels() / newChannels;
        reshaped.pixelType = CV_MAKETYPE(depth(), newChannels);
        return reshaped;
    }

    Image operator()(Rect area) const {
        Image part = *this;
        part.offset += area.y * step + area.x * elemSize();
        part.cols = area.width;
        part.rows = area.height;
        return part;
    }
};

}  // namespace cv::oclfilters::device
