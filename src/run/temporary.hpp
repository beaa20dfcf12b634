#pragma once

#include <opencv2/core.hpp>

#include "ocl/scratch.hpp"
#include "ocl/stream.hpp"

namespace cv::oclfilters {

/// An intermediate image, so that a sequence of passes is written once for both backends.
template <class Image>
class Temporary;

template <>
class Temporary<Mat> {
public:
    Temporary(Size size, int type) : image_(size, type) {}

    [[nodiscard]] const Mat& image() const { return image_; }

private:
    Mat image_;
};

template <>
class Temporary<device::Image> : public device::Scratch {
public:
    using Scratch::Scratch;
};

/// The two have one size and type, and do not overlap.
inline void copyPixels(const Mat& from, const Mat& to) {
    from.copyTo(to);
}

inline void copyPixels(const device::Image& from, const device::Image& to) {
    device::Stream::current().copy(from, to);
}

}  // namespace cv::oclfilters
