#include "devices.hpp"

#include <iostream>

namespace oclfilter {
namespace {

namespace ocl = cv::ocl;

std::vector<ocl::Device> allDevices() {
    std::vector<ocl::PlatformInfo> platforms;
    if (ocl::haveOpenCL()) {
        ocl::getPlatfomsInfo(platforms);
    }
    std::vector<ocl::Device> devices;
    for (const ocl::PlatformInfo& platform : platforms) {
        for (int i = 0; i < platform.deviceNumber(); ++i) {
            platform.getDevice(devices.emplace_back(), i);
        }
    }
    return devices;
}

ocl::OpenCLExecutionContext contextOf(const std::string& choice) {
    const bool wantsGpu = cv::toLowerCase(choice) == "gpu";
    const std::vector<ocl::Device> devices = allDevices();
    for (size_t i = 0; i < devices.size(); ++i) {
        const bool isGpu = (devices[i].type() & ocl::Device::TYPE_GPU) != 0;
        if (choice == std::to_string(i) || (wantsGpu && isGpu)) {
            const ocl::Context context = ocl::Context::fromDevice(devices[i]);
            return ocl::OpenCLExecutionContext::create(context, context.device(0));
        }
    }
    throw std::runtime_error(
        (wantsGpu ? "no GPU was found" : "there is no device '" + choice + "'") +
        "; use auto, cpu, or numbers from --list-devices");
}

}  // namespace

void listDevices() {
    std::cout << "auto  "
              << (ocl::useOpenCL() ? ocl::Device::getDefault().name()
                                   : "cpu, since OpenCV found no GPU")
              << '\n'
              << "cpu   SIMD code on " << cv::getNumThreads() << " threads\n";
    const std::vector<ocl::Device> devices = allDevices();
    for (size_t i = 0; i < devices.size(); ++i) {
        std::cout << cv::format("%-4zu  %s, %s, %zu MiB\n", i, devices[i].name().c_str(),
                                devices[i].version().c_str(), devices[i].globalMemSize() >> 20);
    }
}

void chooseDevices(const std::vector<std::string>& choices, cv::oclfilters::TileOptions& options) {
    const std::string only = choices.size() == 1 ? cv::toLowerCase(choices.front()) : "";
    if (only == "cpu") {
        options.backend = cv::oclfilters::BACKEND_CPU;
    } else if (only != "auto") {
        for (const std::string& choice : choices) {
            options.devices.push_back(contextOf(choice));
        }
    }
}

void bindOneDevice(const std::vector<std::string>& choices) {
    if (choices.size() > 1) {
        throw std::runtime_error("--self-test takes one device at a time");
    }
    cv::oclfilters::TileOptions options;
    chooseDevices(choices, options);
    if (options.backend == cv::oclfilters::BACKEND_CPU) {
        ocl::setUseOpenCL(false);
    } else if (!options.devices.empty()) {
        options.devices.front().bind();
    }
}

void requireDevice(cv::oclfilters::TileOptions& options) {
    if (options.backend == cv::oclfilters::BACKEND_CPU || allDevices().empty()) {
        throw std::runtime_error(
            "--verify compares an OpenCL device with the CPU, and has no device; see "
            "--list-devices");
    }
    if (options.devices.empty() && !ocl::useOpenCL()) {
        options.devices.push_back(contextOf("0"));
    }
    cv::oclfilters::setStrict(true);
}

}  // namespace oclfilter
