#pragma once

#include <opencv2/core/ocl.hpp>

namespace cv::oclfilters::device {

/// What a device can take, and how it is best served.
struct Limits {
    int groupSize;  ///< A power of two.
    int localBytes;
    int computeUnits;
    size_t bufferBytes;
    /// How many multiply-adds the device surely completes before a display's watchdog would reset
    /// it.
    double stepsPerLaunch;
    /// Kernels that are tuned for NVIDIA's and AMD's 255 registers would spill on this device.
    bool hasFewRegisters;
    bool isProcessor;
    bool sharesMemory;  ///< Whether the device works in the host's memory.
    bool dividesExactly;
    bool copiesRectangles;
    /// PoCL can abort if one kernel runs on two queues at once, with different sizes.
    bool runsOneQueue;

    static Limits of(const ocl::Device& device);
};

/// The name of the device's OpenCL implementation, such as "rusticl".
String platformOf(const ocl::Device& device);

}  // namespace cv::oclfilters::device
