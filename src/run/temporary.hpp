#pragma once

#include <vector>

#include <opencv2/core.hpp>

#include "ocl/scratch.hpp"
#include "ocl/transfer.hpp"

namespace cv::oclfilters {

/// An intermediate image, so that a sequence of passes is written once for both backends.
template <class Image>
class Temporary;

/// While a HostPool lives, the thread's temporary Mats reuse each other's memory. Otherwise the
/// system would take the memory back and clear it again for each Mat, which takes longer than most
/// passes do. At its end it leaves the memory for later pools.
class HostPool {
public:
    HostPool();
    HostPool(const HostPool&) = delete;
    HostPool& operator=(const HostPool&) = delete;
    ~HostPool();

private:
    friend class Temporary<Mat>;

    HostPool* outer_;
    std::vector<Mat> idle_;  ///< Smallest first.
};

template <>
class Temporary<Mat> {
public:
    Temporary(Size size, int type);
    Temporary(const Temporary&) = delete;
    Temporary& operator=(const Temporary&) = delete;
    ~Temporary();

    [[nodiscard]] const Mat& image() const { return image_; }

private:
    HostPool* pool_;
    Mat block_;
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
    device::copy(from, to);
}

}  // namespace cv::oclfilters
