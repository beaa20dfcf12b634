#include "ocl/limits.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "ocl/api.hpp"

namespace cv::oclfilters::device {
namespace {

/// Windows resets a device whose launch takes more than 2 s. The lowest clock is for drivers that
/// report none.
double stepsPerLaunchOf(const ocl::Device& device) {
    constexpr double SECONDS = 0.25;
    constexpr int FEWEST_LANES = 8;
    constexpr int LOWEST_MEGAHERTZ = 300;
    return SECONDS * FEWEST_LANES * device.maxComputeUnits() * 1e6 *
           std::max(device.maxClockFrequency(), LOWEST_MEGAHERTZ);
}

}  // namespace

Limits Limits::of(const ocl::Device& device) {
    constexpr size_t AMPLE = 1 << 20;
    Limits limits{};
    limits.groupSize = 1 << std::ilogb(std::min(device.maxWorkGroupSize(), AMPLE));
    limits.localBytes = static_cast<int>(std::min(device.localMemSize(), AMPLE));
    limits.computeUnits = device.maxComputeUnits();
    limits.bufferBytes = device.maxMemAllocSize();
    limits.stepsPerLaunch = stepsPerLaunchOf(device);
    limits.isProcessor = (device.type() & ocl::Device::TYPE_CPU) != 0;
    // OpenCL has no query for this. Intel gives a work-item 128 registers, and Mali gives it 64.
    limits.hasFewRegisters =
        device.isIntel() || !(device.isNVidia() || device.isAMD() || limits.isProcessor);
    limits.sharesMemory = device.hostUnifiedMemory();
    limits.dividesExactly = (device.singleFPConfig() & CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT) != 0;
    const String platform = platformOf(device);
    limits.runsOneQueue = limits.isProcessor && platform == "Portable Computing Language";
    // Apple's drivers misplace the rows of a rectangular copy, so OpenCV avoids those copies too.
    limits.copiesRectangles = platform != "Apple";
    return limits;
}

String platformOf(const ocl::Device& device) {
    cl_platform_id platform = nullptr;
    std::array<char, 256> name{};
    clGetDeviceInfo(static_cast<cl_device_id>(device.ptr()), CL_DEVICE_PLATFORM,
                    sizeof(cl_platform_id), static_cast<void*>(&platform), nullptr);
    clGetPlatformInfo(platform, CL_PLATFORM_NAME, name.size() - 1, name.data(), nullptr);
    return name.data();
}

}  // namespace cv::oclfilters::device
