#include "npp.hpp"

#include <array>
#include <memory>

#include <cuda_runtime_api.h>
#include <npp.h>

#include "timing.hpp"

namespace cv::oclfilters::perf {
namespace {

using DeviceMemory = std::shared_ptr<void>;

DeviceMemory onDevice(const Mat& values) {
    const size_t bytes = values.total() * values.elemSize();
    void* memory = nullptr;
    CV_Assert(cudaMalloc(&memory, bytes) == cudaSuccess);
    CV_Assert(cudaMemcpy(memory, values.data, bytes, cudaMemcpyHostToDevice) == cudaSuccess);
    return {memory, cudaFree};
}

NppStreamContext defaultStream() {
    cudaDeviceProp device{};
    CV_Assert(cudaGetDeviceProperties(&device, 0) == cudaSuccess);
    NppStreamContext context{};
    context.nMultiProcessorCount = device.multiProcessorCount;
    context.nMaxThreadsPerMultiProcessor = device.maxThreadsPerMultiProcessor;
    context.nMaxThreadsPerBlock = device.maxThreadsPerBlock;
    context.nSharedMemPerBlock = device.sharedMemPerBlock;
    context.nCudaDevAttrComputeCapabilityMajor = device.major;
    context.nCudaDevAttrComputeCapabilityMinor = device.minor;
    return context;
}

void check(NppStatus status) {
    CV_CheckEQ(static_cast<int>(status), 0, "an NPP call failed");
}

/// NPP's calls for one job. Its border functions offer only BORDER_REPLICATE.
class NppCalls {
public:
    NppCalls(const NppJob& job, const Mat& image)
        : job_(job),
          type_(image.type()),
          size_{image.cols, image.rows},
          step_(static_cast<int>(image.step[0])),
          weights_(onDevice(job.kernel.empty() ? Mat(Mat::zeros(1, 1, CV_32F)) : Mat(job.kernel))),
          spare_(onDevice(image)) {}

    void run(void* src, void* dst) const {
        auto* in = static_cast<Npp8u*>(src);
        auto* out = static_cast<Npp8u*>(dst);
        auto* spare = static_cast<Npp8u*>(spare_.get());
        switch (job_.kind) {
        case NppJob::GRAY:
            return check(nppiRGBToGray_8u_C3C1R_Ctx(in, step_, out, size_.width, size_, stream_));
        case NppJob::FILTER:
            return filter(nppiFilterBorder32f_8u_C3R_Ctx, in, out, step_);
        case NppJob::GRAY_FILTER:
            check(nppiRGBToGray_8u_AC4C1R_Ctx(in, step_, spare, size_.width, size_, stream_));
            return filter(nppiFilterBorder32f_8u_C1R_Ctx, spare, out, size_.width);
        case NppJob::MEDIAN:
            return median(src, dst);
        default:
            return separable(src, dst);
        }
    }

private:
    template <class Function>
    void filter(Function function, const Npp8u* src, Npp8u* dst, int step) const {
        const int side = job_.kernel.rows;
        check(function(src, step, size_, {0, 0}, dst, step, size_, weights(), {side, side},
                       {side / 2, side / 2}, NPP_BORDER_REPLICATE, stream_));
    }

    /// A row pass and a column pass are many times faster than NPP's own Gaussian.
    void separable(void* src, void* dst) const {
        switch (type_) {
        case CV_8UC3:
            return twoPasses<Npp8u>(nppiFilterRowBorder32f_8u_C3R_Ctx,
                                    nppiFilterColumnBorder32f_8u_C3R_Ctx, src, dst);
        case CV_8UC4:
            return twoPasses<Npp8u>(nppiFilterRowBorder32f_8u_C4R_Ctx,
                                    nppiFilterColumnBorder32f_8u_C4R_Ctx, src, dst);
        case CV_16UC3:
            return twoPasses<Npp16u>(nppiFilterRowBorder32f_16u_C3R_Ctx,
                                     nppiFilterColumnBorder32f_16u_C3R_Ctx, src, dst);
        default:
            return twoPasses<Npp32f>(nppiFilterRowBorder_32f_C1R_Ctx,
                                     nppiFilterColumnBorder_32f_C1R_Ctx, src, dst);
        }
    }

    template <class Sample, class Pass>
    void twoPasses(Pass across, Pass down, void* src, void* dst) const {
        const auto pass = [&](Pass function, void* from, void* to) {
            check(function(static_cast<Sample*>(from), step_, size_, {0, 0},
                           static_cast<Sample*>(to), step_, size_, weights(), job_.kernel.rows,
                           job_.kernel.rows / 2, NPP_BORDER_REPLICATE, stream_));
        };
        pass(across, src, spare_.get());
        pass(down, spare_.get(), dst);
    }

    void median(void* src, void* dst) const {
        switch (type_) {
        case CV_8UC1:
            return median<Npp8u>(nppiFilterMedianGetBufferSize_8u_C1R_Ctx,
                                 nppiFilterMedian_8u_C1R_Ctx, src, dst);
        case CV_8UC3:
            return median<Npp8u>(nppiFilterMedianGetBufferSize_8u_C3R_Ctx,
                                 nppiFilterMedian_8u_C3R_Ctx, src, dst);
        case CV_16UC1:
            return median<Npp16u>(nppiFilterMedianGetBufferSize_16u_C1R_Ctx,
                                  nppiFilterMedian_16u_C1R_Ctx, src, dst);
        default:
            return median<Npp32f>(nppiFilterMedianGetBufferSize_32f_C1R_Ctx,
                                  nppiFilterMedian_32f_C1R_Ctx, src, dst);
        }
    }

    /// This leaves out the outputs that would need a border.
    template <class Sample, class Measure, class Filter>
    void median(Measure measure, Filter function, void* src, void* dst) const {
        const NppiSize window{job_.kernel.cols, job_.kernel.rows};
        const NppiSize inner{size_.width - window.width + 1, size_.height - window.height + 1};
        if (!workspace_) {
            Npp32u bytes = 0;
            check(measure(inner, window, &bytes, stream_));
            workspace_ = onDevice(Mat(static_cast<int>(bytes / 1024 + 1), 1024, CV_8U));
        }
        const int radius = window.width / 2;
        const int offset = radius * (step_ + CV_ELEM_SIZE(type_)) / CV_ELEM_SIZE1(type_);
        check(function(static_cast<Sample*>(src) + offset, step_, static_cast<Sample*>(dst), step_,
                       inner, window, {radius, radius}, static_cast<Npp8u*>(workspace_.get()),
                       stream_));
    }

    [[nodiscard]] const float* weights() const { return static_cast<float*>(weights_.get()); }

    NppJob job_;
    int type_;
    NppiSize size_;
    int step_;
    DeviceMemory weights_;
    DeviceMemory spare_;
    mutable DeviceMemory workspace_;
    NppStreamContext stream_ = defaultStream();
};

}  // namespace

bool hasCudaDevice() {
    int count = 0;
    return cudaGetDeviceCount(&count) == cudaSuccess && count > 0;
}

void timeNpp(benchmark::State& state, const NppJob& job, const Mat& image) {
    std::array<DeviceMemory, ROTATION> sources;
    std::array<DeviceMemory, ROTATION> outputs;
    for (int slot = 0; slot < ROTATION; ++slot) {
        sources[slot] = onDevice(image);
        outputs[slot] = onDevice(image);
    }
    const NppCalls calls(job, image);
    timeCalls(
        state, [&](int slot) { calls.run(sources[slot].get(), outputs[slot].get()); },
        [] { CV_Assert(cudaDeviceSynchronize() == cudaSuccess); });
}

}  // namespace cv::oclfilters::perf
