#include "overhead.hpp"

#include <algorithm>
#include <array>

#include <opencv2/oclfilters.hpp>

#include "../src/ocl/api.hpp"
#include "timing.hpp"

namespace cv::oclfilters::perf {
namespace {

const Size SMALL(256, 256);
const Size FRAME(3840, 2160);

/// Reports the host's time for one call, with the wait for the device left out.
void timeIssuing(benchmark::State& state, const std::function<void()>& call) {
    constexpr int CALLS = 128;
    while (state.KeepRunning()) {
        std::array<double, 101> times{};
        for (double& seconds : times) {
            TickMeter meter;
            meter.start();
            for (int i = 0; i < CALLS; ++i) {
                call();
            }
            meter.stop();
            seconds = meter.getTimeSec() / CALLS;
            ocl::finish();
        }
        std::sort(times.begin(), times.end());
        state.SetIterationTime(times[times.size() / 2]);
    }
}

/// The least that a launch can cost: two buffers set on a ready kernel, and one enqueue.
void timeBareEnqueues(benchmark::State& state, int kernels) {
    const ocl::ProgramSource source(
        "__kernel void copy(__global const uchar* from, __global uchar* to) {"
        "    to[get_global_id(0)] = from[get_global_id(0)];"
        "}");
    const ocl::Kernel kernel("copy", source);
    const std::array<UMat, 2> images{UMat::zeros(SMALL, CV_8UC3), UMat::zeros(SMALL, CV_8UC3)};
    const std::array<void*, 2> buffers{images[0].handle(ACCESS_READ),
                                       images[1].handle(ACCESS_WRITE)};
    auto* handle = static_cast<cl_kernel>(kernel.ptr());
    auto* queue = static_cast<cl_command_queue>(ocl::Queue::getDefault().ptr());
    const size_t items = SMALL.area();
    timeIssuing(state, [&] {
        for (int i = 0; i < kernels; ++i) {
            clSetKernelArg(handle, 0, sizeof(void*), &buffers.front());
            clSetKernelArg(handle, 1, sizeof(void*), &buffers.back());
            CV_Assert(clEnqueueNDRangeKernel(queue, handle, 1, nullptr, &items, nullptr, 0, nullptr,
                                             nullptr) == CL_SUCCESS);
        }
    });
}

void addIssuing(const std::string& job, int kernels,
                const std::function<void(const UMat&, UMat&)>& call) {
    add(job, SMALL, "issue", [=](benchmark::State& state) {
        const UMat src = UMat::zeros(SMALL, CV_8UC3);
        UMat dst;
        timeIssuing(state, [&] { call(src, dst); });
    });
    add(job, SMALL, "bare_enqueue",
        [=](benchmark::State& state) { timeBareEnqueues(state, kernels); });
}

void timeTransfer(benchmark::State& state, bool uploads, MatAllocator* allocator) {
    std::array<Mat, ROTATION> hosts;
    UMat device;
    for (Mat& host : hosts) {
        host.allocator = allocator;
        randomImage(FRAME, CV_8UC3).copyTo(host);
        host.copyTo(device);
    }
    timeCalls(
        state, [&](int slot) { uploads ? hosts[slot].copyTo(device) : device.copyTo(hosts[slot]); },
        ocl::finish);
    state.SetBytesProcessed(static_cast<int64_t>(device.total() * device.elemSize()));
}

}  // namespace

void addOverheadBenchmarks() {
    addIssuing("call_gray", 1, [](const UMat& src, UMat& dst) { toGray(src, dst); });
    addIssuing("call_sharpen", 1, [](const UMat& src, UMat& dst) { sharpen(src, dst); });
    addIssuing("call_gaussian_sigma1", 1,
               [](const UMat& src, UMat& dst) { oclfilters::GaussianBlur(src, dst, {}, 1); });
    addIssuing("call_gaussian_sigma10", 3,
               [](const UMat& src, UMat& dst) { oclfilters::GaussianBlur(src, dst, {}, 10); });
    for (const bool uploads : {true, false}) {
        const char* job = uploads ? "upload_8UC3" : "download_8UC3";
        add(job, FRAME, "pinned",
            [=](benchmark::State& state) { timeTransfer(state, uploads, pinnedAllocator()); });
        add(job, FRAME, "pageable",
            [=](benchmark::State& state) { timeTransfer(state, uploads, nullptr); });
    }
}

}  // namespace cv::oclfilters::perf
