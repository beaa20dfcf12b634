#pragma once

// The library reaches OpenCL through OpenCV's table of function pointers. Replacing an entry counts
// calls or makes them fail, with no hook in the library.
#ifndef HAVE_OPENCL
#define HAVE_OPENCL
#endif
#define CL_TARGET_OPENCL_VERSION 120

#include <array>
#include <atomic>
#include <climits>
#include <type_traits>

#include <opencv2/core/ocl.hpp>
#include <opencv2/core/opencl/runtime/opencl_core.hpp>

namespace cv::oclfilters::test {

/// While it lives, counts the calls of one entry of the table, and fails those from `firstFailure`
/// on.
template <auto& ENTRY, class Pointer = std::remove_reference_t<decltype(ENTRY)>>
class Intercept;

template <auto& ENTRY, class Result, class... Parameters>
class Intercept<ENTRY, Result (*)(Parameters...)> {
public:
    explicit Intercept(int firstFailure = INT_MAX) {
        calls_ = 0;
        firstFailure_ = firstFailure;
        original_ = ENTRY;
        ENTRY = replacement;
    }
    Intercept(const Intercept&) = delete;
    Intercept& operator=(const Intercept&) = delete;
    ~Intercept() { ENTRY = original_; }

    [[nodiscard]] int calls() const { return calls_; }

private:
    static Result replacement(Parameters... arguments) {
        if (calls_++ >= firstFailure_) {
            if constexpr (std::is_pointer_v<Result>) {
                (reportFailure(arguments), ...);
                return nullptr;
            } else {
                return CL_OUT_OF_RESOURCES;
            }
        }
        const Result result = original_(arguments...);
        // OpenCV's entries replace themselves with the driver's function on their first call.
        if (ENTRY != replacement) {
            original_ = ENTRY;
            ENTRY = replacement;
        }
        return result;
    }

    template <class Parameter>
    static void reportFailure([[maybe_unused]] Parameter status) {
        if constexpr (std::is_same_v<Parameter, cl_int*>) {
            if (status != nullptr) {
                *status = CL_OUT_OF_RESOURCES;
            }
        }
    }

    static inline std::atomic<int> calls_;
    static inline int firstFailure_;
    static inline Result (*original_)(Parameters...);
};

/// A new context on the current device, in which nothing has been built or allocated yet.
inline ocl::OpenCLExecutionContext freshContext() {
    auto* device = static_cast<cl_device_id>(ocl::Device::getDefault().ptr());
    cl_platform_id platform = nullptr;
    clGetDeviceInfo(device, CL_DEVICE_PLATFORM, sizeof(cl_platform_id), &platform, nullptr);
    std::array<char, 256> name{};
    clGetPlatformInfo(platform, CL_PLATFORM_NAME, name.size(), name.data(), nullptr);
    cl_context context = clCreateContext(nullptr, 1, &device, nullptr, nullptr, nullptr);
    return ocl::OpenCLExecutionContext::create(name.data(), platform, context, device);
}

}  // namespace cv::oclfilters::test
