#pragma once

// The library reaches OpenCL through OpenCV's table of function pointers. Replacing an entry counts
// calls or makes them fail, with no hook in the library.

#include <array>
#include <atomic>
#include <climits>
#include <cstdio>
#include <functional>
#include <map>
#include <mutex>
#include <type_traits>

#include <gtest/gtest.h>
#include <opencv2/oclfilters.hpp>

#include "../../src/ocl/api.hpp"

namespace cv::oclfilters::test {

/// While it lives, counts the calls of one entry of the table, and fails those from `firstFailure`
/// on, up to `failures` of them. `watch` sees each call that succeeds, on the thread that made it.
template <auto& ENTRY, class Pointer = std::remove_reference_t<decltype(ENTRY)>>
class Intercept;

template <auto& ENTRY, class Result, class... Parameters>
class Intercept<ENTRY, Result (*)(Parameters...)> {
public:
    using Watch = std::function<void(Result, Parameters...)>;

    explicit Intercept(Watch watch) : Intercept() { watch_ = std::move(watch); }
    explicit Intercept(int firstFailure = INT_MAX, int failures = INT_MAX) {
        failures_ = failures;
        watch_ = nullptr;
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
        if (const int call = calls_++; call >= firstFailure_ && call - firstFailure_ < failures_) {
            // Work that has really failed is no longer running.
            if constexpr (std::is_same_v<Intercept, Intercept<clFinish_pfn>>) {
                original_(arguments...);
            }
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
        if (watch_) {
            watch_(result, arguments...);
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
    static inline int failures_;
    static inline Watch watch_;
    static inline Result (*original_)(Parameters...);
};

/// While it lives, adds up the buffers that are created and not yet released.
class MemoryMeter {
public:
    struct Use {
        size_t bytes = 0;
        size_t peak = 0;
        size_t largest = 0;
    };

    [[nodiscard]] Use onDevice() const { return use_[0]; }
    [[nodiscard]] Use pinned() const { return use_[1]; }
    [[nodiscard]] Use shared() const { return use_[2]; }

private:
    std::mutex mutex_;
    std::array<Use, 3> use_;
    std::multimap<cl_mem, std::pair<Use*, size_t>> live_;
    Intercept<clCreateBuffer_pfn> creations_{
        [this](cl_mem buffer, cl_context, cl_mem_flags flags, size_t bytes, void*, cl_int*) {
            const std::lock_guard lock(mutex_);
            Use& use = use_[(flags & CL_MEM_ALLOC_HOST_PTR) != 0 ? 1
                            : (flags & CL_MEM_USE_HOST_PTR) != 0 ? 2
                                                                 : 0];
            use.bytes += bytes;
            use.peak = std::max(use.peak, use.bytes);
            use.largest = std::max(use.largest, bytes);
            live_.emplace(buffer, std::pair(&use, bytes));
        }};
    Intercept<clReleaseMemObject_pfn> releases_{[this](cl_int, cl_mem buffer) {
        const std::lock_guard lock(mutex_);
        // Another thread may have got the same handle already, so the older entry goes.
        if (const auto found = live_.lower_bound(buffer);
            found != live_.end() && found->first == buffer) {
            found->second.first->bytes -= found->second.second;
            live_.erase(found);
        }
    }};
};

/// A device is checked on its first use, with calls that a test should neither count nor fail.
inline void useTheDeviceOnce() {
    UMat dst;
    sharpen(Mat::zeros(1, 1, CV_8UC1), dst);
    finish();
}

/// A new context on the current device, in which nothing has been built or allocated yet.
inline ocl::OpenCLExecutionContext freshContext() {
    auto* device = static_cast<cl_device_id>(ocl::Device::getDefault().ptr());
    cl_platform_id platform = nullptr;
    clGetDeviceInfo(device, CL_DEVICE_PLATFORM, sizeof(cl_platform_id), &platform, nullptr);
    std::array<char, 256> name{};
    clGetPlatformInfo(platform, CL_PLATFORM_NAME, name.size(), name.data(), nullptr);
    cl_int status = CL_SUCCESS;
    cl_context context = clCreateContext(nullptr, 1, &device, nullptr, nullptr, &status);
    CV_CheckEQ(status, CL_SUCCESS, "the driver made no further context");
    return ocl::OpenCLExecutionContext::create(name.data(), platform, context, device);
}

/// What a device says of itself.
struct Pretence {
    size_t groupSize = 64;
    size_t kernelGroupSize = groupSize;  ///< What each kernel takes, which shows once it is built.
    cl_ulong localBytes = 16 << 10;
    cl_ulong bufferBytes = 128 << 20;
    bool dividesExactly = false;
    bool sharesMemory = false;
    bool isSlow = false;     ///< One unit at 300 MHz.
    std::string platform{};  ///< If it is not the real one, and likewise the rest.
    std::string driver{};
    std::string vendor{};
    std::string name{};
};

/// While it lives, this thread's device is the least that we run on: it has small work-groups and
/// buffers and little local memory, and does not round division correctly. The test fails if a
/// launch asks for more.
class PlainDevice {
public:
    explicit PlainDevice(Pretence pretence = {})
        : pretence_(std::move(pretence)), scope_(freshContext()) {}
    PlainDevice(const PlainDevice&) = delete;
    PlainDevice& operator=(const PlainDevice&) = delete;
    /// Formulas' programs would keep the context, and on a GPU each takes hundreds of megabytes.
    ~PlainDevice() { releaseScratch(); }

    [[nodiscard]] int launches() const { return launches_.calls(); }

private:
    static void replace(const std::string& text, size_t room, void* value, size_t* given) {
        if (!text.empty() && value != nullptr) {
            std::snprintf(static_cast<char*>(value), room, "%s", text.c_str());
        }
        if (!text.empty() && given != nullptr) {
            *given = std::max(*given, text.size() + 1);
        }
    }

    void understate(cl_device_info what, size_t room, void* value, size_t* given) const {
        switch (what) {
        case CL_DEVICE_MAX_WORK_GROUP_SIZE:
            *static_cast<size_t*>(value) = pretence_.groupSize;
            break;
        case CL_DEVICE_LOCAL_MEM_SIZE:
            *static_cast<cl_ulong*>(value) = pretence_.localBytes;
            break;
        case CL_DEVICE_MAX_MEM_ALLOC_SIZE:
            *static_cast<cl_ulong*>(value) = pretence_.bufferBytes;
            break;
        case CL_DEVICE_SINGLE_FP_CONFIG:
            *static_cast<cl_device_fp_config*>(value) &=
                pretence_.dividesExactly ? ~0 : ~CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT;
            break;
        case CL_DEVICE_HOST_UNIFIED_MEMORY:
            *static_cast<cl_bool*>(value) = static_cast<cl_bool>(pretence_.sharesMemory);
            break;
        case CL_DEVICE_MAX_COMPUTE_UNITS:
        case CL_DEVICE_MAX_CLOCK_FREQUENCY:
            *static_cast<cl_uint*>(value) = pretence_.isSlow ? 1 : *static_cast<cl_uint*>(value);
            break;
        case CL_DRIVER_VERSION:
            replace(pretence_.driver, room, value, given);
            break;
        case CL_DEVICE_NAME:
            replace(pretence_.name, room, value, given);
            break;
        case CL_DEVICE_VENDOR:
            replace(pretence_.vendor, room, value, given);
            break;
        default:
            break;
        }
    }

    void expectFit(cl_kernel kernel, const size_t* group) const {
        cl_ulong bytes = 0;
        clGetKernelWorkGroupInfo(kernel, nullptr, CL_KERNEL_LOCAL_MEM_SIZE, sizeof bytes, &bytes,
                                 nullptr);
        std::array<char, 64> name{};
        clGetKernelInfo(kernel, CL_KERNEL_FUNCTION_NAME, name.size(), name.data(), nullptr);
        EXPECT_LE(bytes, pretence_.localBytes) << name.data();
        // OpenCV's own kernels may leave the size to the driver.
        EXPECT_LE(group != nullptr ? *group : 0, pretence_.kernelGroupSize) << name.data();
    }

    Pretence pretence_;
    Intercept<clGetDeviceInfo_pfn> ofTheDevice_{
        [this](cl_int, cl_device_id, auto... question) { understate(question...); }};
    Intercept<clGetPlatformInfo_pfn> ofThePlatform_{
        [this](cl_int, cl_platform_id, cl_platform_info what, auto... answer) {
            replace(what == CL_PLATFORM_NAME ? pretence_.platform : "", answer...);
        }};
    Intercept<clGetKernelWorkGroupInfo_pfn> ofAKernel_{
        [this](cl_int, cl_kernel, cl_device_id, cl_uint what, size_t, void* value, size_t*) {
            if (what == CL_KERNEL_WORK_GROUP_SIZE) {
                *static_cast<size_t*>(value) = pretence_.kernelGroupSize;
            }
        }};
    Intercept<clEnqueueNDRangeKernel_pfn> launches_{
        [this](cl_int, cl_command_queue, cl_kernel kernel, cl_uint, auto, auto, const size_t* group,
               auto...) { expectFit(kernel, group); }};
    ocl::OpenCLExecutionContextScope scope_;
};

/// Another device if there is one, such as PoCL beside a GPU, or else a new context on this one.
inline ocl::OpenCLExecutionContext secondDevice() {
    if (ocl::Device::getDefault().type() != ocl::Device::TYPE_CPU) {
        if (const ocl::Context other = ocl::Context::create(":CPU:"); !other.empty()) {
            return ocl::OpenCLExecutionContext::create(other, other.device(0));
        }
    }
    return freshContext();
}

}  // namespace cv::oclfilters::test
