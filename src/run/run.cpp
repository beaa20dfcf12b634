#include "run/run.hpp"

#include <algorithm>
#include <list>
#include <optional>

#include <opencv2/core/ocl.hpp>

#include "ocl/pinned.hpp"
#include "ocl/stream.hpp"
#include "ocl/transfer.hpp"
#include "opencv2/oclfilters/runtime.hpp"
#include "run/kept_blocks.hpp"
#include "run/outputs.hpp"
#include "run/overlap.hpp"
#include "run/placement.hpp"
#include "run/report.hpp"
#include "run/temporary.hpp"

namespace cv::oclfilters {
namespace {

/// A result that overlaps a source is computed into a temporary image, and copied once every pass
/// has run.
template <class Image>
void computeWithOverlap(const Job& job, const Sources<Image>& sources, Targets<Image> targets) {
    std::list<std::pair<Temporary<Image>, Image>> apart;
    for (Target<Image>& target : targets) {
        const auto overlaps = [&](const Source<Image>& source) {
            return overlap(source.pixels, target.pixels);
        };
        if (std::any_of(sources.begin(), sources.end(), overlaps)) {
            target.pixels =
                apart
                    .emplace_back(std::piecewise_construct,
                                  std::tuple(target.area().size(), target.pixels.type()),
                                  std::tuple(target.pixels))
                    .first.image();
        }
    }
    job.compute(sources, targets);
    for (const auto& [result, output] : apart) {
        copyPixels(result.image(), output);
    }
}

void runOnCpu(const Placement& placement, const std::vector<Input>& inputs,
              const Outputs& outputs) {
    std::vector<Mat> mapped;
    Sources<Mat> sources;
    for (int i = 0; i < static_cast<int>(inputs.size()); ++i) {
        const Input& input = inputs[i];
        sources.push_back(placement.hostSource(
            i, input.onDevice() ? mapped.emplace_back(input.onHost()) : input.host));
    }
    Targets<Mat> targets;
    for (int i = 0; i < outputs.count(); ++i) {
        targets.push_back({outputs.host(i), placement.origin});
    }
    if (outputs.measured() != nullptr) {
        targets.push_back({Mat(1, 1, CV_32F, outputs.measured()), {}});
    }
    const HostPool pool(/*keeps=*/true);
    computeWithOverlap(placement.job, sources, std::move(targets));
}

void enqueue(const Placement& placement, const std::vector<Input>& inputs, const Outputs& outputs,
             device::Stream& stream) {
    placement.job.checkNative();
    stream.vet();
    const device::Stream::Pin pin(stream);
    std::list<device::Scratch> scratch;
    Sources<device::Image> sources;
    for (int i = 0; i < static_cast<int>(inputs.size()); ++i) {
        const Rect read = placement.reads[i];
        device::Image pixels;
        if (!read.empty() && inputs[i].onDevice()) {
            pixels = stream.attach(inputs[i].device, ACCESS_READ)(read - placement.origin);
        } else if (!read.empty()) {
            const Mat host = placement.hostSource(i, inputs[i].host).pixels;
            if (device::canShare(host)) {
                pixels = device::share(host, ACCESS_READ);
            } else {
                pixels = scratch.emplace_back(read.size(), inputs[i].type()).image();
                device::upload(host, pixels);
            }
        }
        sources.push_back(placement.source(i, pixels));
    }
    Targets<device::Image> targets;
    for (int i = 0; i < outputs.count(); ++i) {
        targets.push_back({stream.attach(outputs.device(i), ACCESS_WRITE), placement.origin});
    }
    if (outputs.measured() != nullptr) {
        targets.push_back({scratch.emplace_back(Size(1, 1), CV_32F).image(), {}});
    }
    computeWithOverlap(placement.job, sources, std::move(targets));
    if (outputs.measured() != nullptr) {
        device::receive(scratch.back().image(), outputs.measured());
    }
}

/// Whether `test` holds for any input or output that is an allocated UMat.
template <class Test>
bool anyUMat(const std::vector<Input>& inputs, const Outputs& outputs, const Test& test) {
    for (int i = 0; i < outputs.count(); ++i) {
        if (outputs.exists(i) && outputs.device(i).u != nullptr && test(outputs.device(i))) {
            return true;
        }
    }
    return std::any_of(inputs.begin(), inputs.end(),
                       [&](const Input& input) { return input.onDevice() && test(input.device); });
}

bool sharesAnInput(const Placement& placement, const std::vector<Input>& inputs) {
    for (int i = 0; i < static_cast<int>(inputs.size()); ++i) {
        if (!inputs[i].onDevice() &&
            device::canShare(placement.hostSource(i, inputs[i].host).pixels)) {
            return true;
        }
    }
    return false;
}

void runOnDevice(const Arguments& arguments, const Placement& placement,
                 const std::vector<Input>& inputs, const Outputs& outputs) {
    device::Stream& stream = device::Stream::current();
    if (anyUMat(inputs, outputs, [&](const UMat& image) { return stream.isForeign(image); })) {
        arguments.refuse(
            "a UMat belongs to another OpenCL context; bind that context, or copy through a Mat");
    }
    stream.inFlight().collect();
    outputs.create();

    std::optional<String> failure;
    try {
        enqueue(placement, inputs, outputs, stream);
    } catch (const Exception& error) {
        failure = error.err;
    }
    // When the call returns, the device must have finished with a UMat from Mat::getUMat, and we
    // must no longer hold it, because its pixels go back to the Mat when the caller drops it. The
    // caller may also reuse a shared Mat at once.
    if (outputs.measured() != nullptr || sharesAnInput(placement, inputs) ||
        anyUMat(inputs, outputs, [](const UMat& image) { return image.u->tempUMat(); })) {
        stream.inFlight().finish();
    }
    if (failure) {
        reportFallback(arguments.function(), *failure);
        runOnCpu(placement, inputs, outputs);
    } else {
        reportDeviceRun(stream.deviceName());
    }
}

void runOnEither(const Arguments& arguments, Sequence sequence, const std::vector<Input>& inputs,
                 OutputArray dst, int borderType, Vec4f* measured) {
    const Placement placement = Placement::of(arguments, std::move(sequence), inputs, borderType);
    const Outputs outputs(arguments, dst, placement, measured);
    if (backendFor(dst) == BACKEND_OPENCL) {
        runOnDevice(arguments, placement, inputs, outputs);
        return;
    }
    outputs.create();
    reportCpuRun(outputs.areUMats() ? "OpenCL is off, or has no device"
                                    : "the output is not a UMat");
    runOnCpu(placement, inputs, outputs);
}

}  // namespace

Backend backendFor(OutputArray dst) {
    return (dst.isUMat() || dst.isUMatVector()) && ocl::useOpenCL() ? BACKEND_OPENCL : BACKEND_CPU;
}

void run(const Arguments& arguments, Sequence sequence, const std::vector<Input>& inputs,
         OutputArray dst, int borderType) {
    runOnEither(arguments, std::move(sequence), inputs, dst, borderType, nullptr);
}

float measure(const Arguments& arguments, Sequence sequence, const std::vector<Input>& inputs,
              OutputArray dst) {
    Vec4f measured;
    runOnEither(arguments, std::move(sequence), inputs, dst, WHOLE_IMAGES, &measured);
    return measured[0];
}

void run(const Arguments& arguments, const Operation& operation, const std::vector<Input>& inputs,
         OutputArray dst, int borderType) {
    // The sequence ends with this call, so it need not own the operation.
    std::shared_ptr<const Operation> borrowed(std::shared_ptr<void>(), &operation);
    run(arguments, Sequence::of(std::move(borrowed), static_cast<int>(inputs.size())), inputs, dst,
        borderType);
}

void runOnHost(const Arguments& arguments, const char* cause, const Input& input, OutputArray dst,
               const std::function<void(const Mat& src, Mat& dst)>& call) {
    Mat result;
    try {
        call(input.onHost(), result);
    } catch (const Exception& error) {
        if (error.code == Error::StsNoMem) {
            throw;
        }
        arguments.refuse(format("%s, which says: %s", cause, error.err.c_str()));
    }
    if (backendFor(dst) == BACKEND_OPENCL) {
        reportFallback(arguments.function(), cause);
    } else {
        reportCpuRun(cause);
    }
    result.copyTo(dst);
}

void finish() {
    device::Stream::finishAll();
}

void releaseScratch() {
    device::ScratchPool::releaseAll();
    device::releasePinnedBlocks();
    kept_blocks::release();
    device::Stream::releaseGeneratedPrograms();
    // Each device::Stream still holds the buffers of commands that it has not seen end.
    finish();
    device::Stream::dropEarlierOnes();
}

}  // namespace cv::oclfilters
