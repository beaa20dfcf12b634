#pragma once

// The library reaches OpenCL through OpenCV's table of function pointers. Replacing an entry counts
// calls or makes them fail, with no hook in the library.

#include <array>
#include <atomic>
#include <climits>
#include <functional>
#include <map>
#include <mutex>
#include <type_traits>

#include <gtest/gtest.h>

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
    };

    [[nodiscard]] Use onDevice() const { return use_[0]; }
    [[nodiscard]] Use pinned() const { return use_[1]; }

private:
    std::mutex mutex_;
    std::array<Use, 2> use_;
    std::multimap<cl_mem, std::pair<Use*, size_t>> live_;
    Intercept<clCreateBuffer_pfn> creations_{
        [this](cl_mem buffer, cl_context, cl_mem_flags flags, size_t bytes, void*, cl_int*) {
            const std::lock_guard lock(mutex_);
            Use& use = use_[(flags & CL_MEM_ALLOC_HOST_PTR) != 0 ? 1 : 0];
            use.bytes += bytes;
            use.peak = std::max(use.peak, use.bytes);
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

/// While it lives, this thread's device is the least that we run on: it has small work-groups and
/// little local memory, and does not round division correctly.
class PlainDevice {
public:
    static constexpr cl_ulong LOCAL_BYTES = 16 << 10;

    PlainDevice() : scope_(freshContext()) {}

private:
    static void understate(cl_int /*status*/, cl_device_id /*device*/, cl_device_info what,
                           size_t /*bytes*/, void* value, size_t* /*given*/) {
        if (what == CL_DEVICE_MAX_WORK_GROUP_SIZE) {
            *static_cast<size_t*>(value) = 64;
        } else if (what == CL_DEVICE_LOCAL_MEM_SIZE) {
            *static_cast<cl_ulong*>(value) = LOCAL_BYTES;
        } else if (what == CL_DEVICE_SINGLE_FP_CONFIG) {
            *static_cast<cl_device_fp_config*>(value) &= ~CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT;
        }
    }

    static void expectFit(cl_kernel kernel) {
        cl_ulong bytes = 0;
        clGetKernelWorkGroupInfo(kernel, nullptr, CL_KERNEL_LOCAL_MEM_SIZE, sizeof bytes, &bytes,
                                 nullptr);
        std::array<char, 64> name{};
        clGetKernelInfo(kernel, CL_KERNEL_FUNCTION_NAME, name.size(), name.data(), nullptr);
        EXPECT_LE(bytes, LOCAL_BYTES) << name.data();
    }

    Intercept<clGetDeviceInfo_pfn> answers_{understate};
    Intercept<clEnqueueNDRangeKernel_pfn> launches_{
        [](cl_int, cl_command_queue, cl_kernel kernel, auto...) { expectFit(kernel); }};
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
