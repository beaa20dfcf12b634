#pragma once

#include <opencv2/core.hpp>

#include "ocl/scratch.hpp"
#include "ocl/transfer.hpp"
#include "run/kept_blocks.hpp"

namespace cv::oclfilters {

/// An intermediate image, so that a sequence of passes is written once for both backends.
template <class Image>
class Temporary;

/// While a HostPool lives, the thread's temporary Mats reuse each other's memory. Otherwise the
/// system would take the memory back and clear it again for each Mat, which takes longer than most
/// passes do.
class HostPool {
public:
    /// A pool that `keeps` its memory shares it with earlier and later calls. Calls under a memory
    /// budget do not, since what they left behind would come on top of it.
    explicit HostPool(bool keeps = isKeeping());
    HostPool(const HostPool&) = delete;
    HostPool& operator=(const HostPool&) = delete;
    ~HostPool();

    /// Whether this thread has a pool that keeps its memory.
    static bool isKeeping();

private:
    friend class Temporary<Mat>;

    HostPool* outer_;
    bool keeps_;
    kept_blocks::Blocks idle_;  ///< Smallest first.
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
    kept_blocks::Blocks block_;  ///< It has one.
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
