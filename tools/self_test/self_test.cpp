#include "self_test.hpp"

#include <algorithm>
#include <cfloat>
#include <iostream>

#include <opencv2/core/ocl.hpp>

#include "pinned.hpp"

namespace cv::oclfilters::test {
namespace {

std::string causeOf(const std::exception& failure) {
    const auto* known = dynamic_cast<const Exception*>(&failure);
    return known != nullptr ? known->err : failure.what();
}

void describeDevice(std::ostream& report, const ocl::Device& device) {
    const auto yesOrNo = [](bool answer) { return answer ? "yes" : "no"; };
    const auto has = [&](int feature) { return yesOrNo((device.singleFPConfig() & feature) != 0); };
    report << "Device: " << device.name() << ", by " << device.vendorName() << '\n'
           << "  " << device.version() << ", driver " << device.driverVersion() << '\n'
           << format(
                  "  %d units at %d MHz, work-groups of %zu, %zu KiB local, buffers of %zu MiB\n",
                  device.maxComputeUnits(), device.maxClockFrequency(), device.maxWorkGroupSize(),
                  device.localMemSize() >> 10, device.maxMemAllocSize() >> 20)
           << format("  host's memory: %s, fast fma: %s, exact division: %s, denormals: %s\n",
                     yesOrNo(device.hostUnifiedMemory()), has(ocl::Device::FP_FMA),
                     has(ocl::Device::FP_CORRECTLY_ROUNDED_DIVIDE_SQRT),
                     has(ocl::Device::FP_DENORM));
}

/// Tries every case, and prints a dot for each. If a driver crashes, the dots tell which it was.
bool checkHashes(std::ostream& report, const std::string& where, size_t deviceTypes) {
    report << "Hashes on " << where << ": " << std::flush;
    std::string failures;
    int count = 0;
    const auto check = [&](const auto& pinned, const char* how, const auto& hash) {
        std::string failure;
        try {
            failure = hash() == pinned.hash ? "" : "wrong bytes";
        } catch (const std::exception& error) {
            failure = causeOf(error);
        }
        failures +=
            failure.empty() ? "" : format("  %s%s: %s\n", pinned.name, how, failure.c_str());
        ++count;
        if (deviceTypes > 0) {
            report << (failure.empty() ? '.' : 'x') << std::flush;
        }
    };
    for (const std::vector<PinnedCase>& cases : {pinnedFunctions(), pinnedFormulas()}) {
        for (const PinnedCase& pinned : cases) {
            check(pinned, "", [&] { return hashOf(pinned, deviceTypes); });
        }
    }
    const int backend = deviceTypes > 0 ? BACKEND_OPENCL : BACKEND_CPU;
    for (const PinnedJob& pinned : pinnedJobs()) {
        check(pinned, "", [&] { return hashOf(pinned, backend); });
        check(pinned, " in tiles", [&] { return hashInTilesOf(pinned, backend); });
    }
    report << (deviceTypes > 0 ? " " : "")
           << (failures.empty() ? format("all %d are right\n", count) : "FAILED\n" + failures);
    return failures.empty();
}

/// Why the device cannot be used. It is empty if the device takes work.
std::string objectionToDevice() {
    try {
        UMat gray;
        toGray(noise({7, 12}, CV_8UC3), gray);
        finish();
        return {};
    } catch (const Exception& error) {
        return lastRun().backend == BACKEND_CPU ? lastRun().reason : error.err;
    }
}

/// The best of the calls that fit a fifth of a second, after one that builds the programs.
template <class Image>
double millisecondsOf(const Filter& filter, const Mat& pixels) {
    Image src;
    Image dst;
    pixels.copyTo(src);
    filter(src, dst, BORDER_DEFAULT);
    finish();
    double best = DBL_MAX;
    for (double spent = 0; spent < 200;) {
        TickMeter clock;
        clock.start();
        filter(src, dst, BORDER_DEFAULT);
        finish();
        clock.stop();
        best = std::min(best, clock.getTimeMilli());
        spent += clock.getTimeMilli();
    }
    return best;
}

void benchmark(std::ostream& report, bool takesDevice) {
    const Mat image = noise({1920, 1080}, CV_8UC3);
    report << format("\n%-28s%10s%10s\n", "1920x1080 8UC3, in ms", "CPU",
                     takesDevice ? "device" : "");
    for (const auto& [name, filter] : std::vector<std::pair<const char*, Filter>>{
             {"toGray", grayOf()},
             {"sharpen", sharpeningBy(1)},
             {"GaussianBlur, sigma 10", gaussianOf(10)},
             {"medianBlur 5", medianOf(5)},
             {"resize to 640x360, area", resizingTo({640, 360}, INTER_AREA)}}) {
        report << format("%-28s%10.3f", name, millisecondsOf<Mat>(filter, image))
               << (takesDevice ? format("%10.3f", millisecondsOf<UMat>(filter, image)) : "")
               << '\n';
    }
}

}  // namespace

bool selfTest(std::ostream& report, Types types) {
    setStrict(true);
    report << "oclfilters " OCLFILTERS_VERSION " for " OCLFILTERS_PLATFORM ", with OpenCV "
           << getVersionString() << " and " << getNumThreads() << " threads\n";
    if (ocl::useOpenCL()) {
        describeDevice(report, ocl::Device::getDefault());
    } else {
        report << (ocl::haveOpenCL()
                       ? "Device: none is in use. To test one, set OPENCV_OPENCL_DEVICE, or give "
                         "oclfilter a --device from --list-devices.\n"
                       : "Device: none, since there is no OpenCL driver.\n");
    }
    report << '\n';

    bool isRight = true;
    for (const String& target : listSimdTargets()) {
        setSimdTarget(target);
        isRight = checkHashes(report, "the CPU with " + target, 0) && isRight;
    }
    setSimdTarget(listSimdTargets().front());

    bool isDeviceRight = false;
    if (ocl::useOpenCL()) {
        if (const std::string objection = objectionToDevice(); !objection.empty()) {
            report << "The device is not used, and filters run on the CPU: " << objection << '\n';
        } else {
            isDeviceRight = checkHashes(report, "the device", types == Types::ALL ? SIZE_MAX : 1);
        }
        isRight = isRight && isDeviceRight;
    }
    benchmark(report, isDeviceRight);
    report << '\n'
           << (isRight ? "PASSED" : "FAILED") << (ocl::useOpenCL() ? "\n" : " on the CPU alone\n");
    return isRight;
}

}  // namespace cv::oclfilters::test
