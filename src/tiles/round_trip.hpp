#pragma once

#include <deque>

#include <opencv2/core.hpp>
#include <opencv2/core/ocl.hpp>

#include "core/operation.hpp"
#include "ocl/image.hpp"

namespace cv::oclfilters {

bool isProcessor(const ocl::Device& device);

/// Takes host pixels to a device and back, on a new queue that it binds to the calling thread.
class RoundTrip {
public:
    /// Memory is allocated for targets of the size `largest` at least.
    RoundTrip(const ocl::OpenCLExecutionContext& device, Size largest);
    RoundTrip(const RoundTrip&) = delete;
    RoundTrip& operator=(const RoundTrip&) = delete;
    /// Waits for the queue, which may still use the host's memory after a failure.
    ~RoundTrip();

    /// Returns once the target is complete. Throws cv::Exception if the device failed.
    void compute(const Operation& operation, const Sources<Mat>& sources,
                 const Target<Mat>& target);

private:
    /// One image's place on the device, and its twin in pinned memory.
    class Buffer {
    public:
        device::Image onDevice(Size size, Size largest, int type);
        Mat onHost(const device::Image& image);

    private:
        UMat device_;
        Mat pinned_;
    };

    Size largest_;
    bool hasReserved_ = false;
    std::deque<Buffer> inputs_;
    Buffer output_;
};

}  // namespace cv::oclfilters
