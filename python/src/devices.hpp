#pragma once

#include <vector>

#include <opencv2/core/ocl.hpp>

#include "process.hpp"

namespace cv::oclfilters::python {

/// One of the process's OpenCL devices. It lives until the exit.
class Device {
public:
    Device(int index, ocl::Device device, ocl::OpenCLExecutionContext context)
        : index_(index), device_(std::move(device)), context_(std::move(context)) {}

    /// Takes a Device, its index or part of its name. None means the device that setDevice chose,
    /// or else OpenCV's choice, which is null if there is no GPU.
    static const Device* chosenBy(nb::handle choice);

    [[nodiscard]] int index() const { return index_; }
    [[nodiscard]] const ocl::Device& properties() const { return device_; }

    /// Only a device that has been chosen has a context.
    [[nodiscard]] const ocl::OpenCLExecutionContext& context() const { return context_; }

private:
    int index_;
    ocl::Device device_;
    ocl::OpenCLExecutionContext context_;
};

/// While it lives, the GIL is released and this thread's UMats and calls go to that device. With
/// null, OpenCL is off for the thread.
class OnDevice {
public:
    explicit OnDevice(const Device* device);

private:
    WithoutGil withoutGil_;
};

}  // namespace cv::oclfilters::python
