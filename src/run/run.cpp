#include "run/run.hpp"

#include <algorithm>
#include <list>
#include <optional>

#include <opencv2/core/ocl.hpp>

#include "ocl/pinned.hpp"
#include "ocl/stream.hpp"
#include "opencv2/oclfilters/runtime.hpp"
#include "run/overlap.hpp"
#include "run/placement.hpp"
#include "run/report.hpp"

namespace cv::oclfilters {
namespace {

template <class Image>
bool overlapsAny(const Sources<Image>& sources, const Image& output) {
    return std::any_of(sources.begin(), sources.end(),
                       [&](const Source<Image>& source) { return overlap(source.pixels, output); });
}

void runOnCpu(const Operation& operation, const std::vector<Input>& inputs,
              const Placement& placement, OutputArray dst) {
    std::vector<Mat> mapped;
    Sources<Mat> sources;
    for (const Input& input : inputs) {
        mapped.push_back(input.onDevice() ? input.device.getMat(ACCESS_READ) : input.host);
        sources.push_back(placement.hostSource(mapped.back()));
    }
    // A vector comes back as one row, whichever way it was created.
    Mat output = dst.getMat().reshape(0, placement.area.height);
    if (overlapsAny(sources, output)) {
        const Mat result(output.size(), output.type());
        operation.compute(sources, {result, placement.area.tl()});
        result.copyTo(output);
    } else {
        operation.compute(sources, {output, placement.area.tl()});
    }
}

void enqueue(const Operation& operation, const std::vector<Input>& inputs,
             const Placement& placement, const UMat& dst, device::Stream& stream) {
    device::checkNative(dst.type());
    for (const Input& input : inputs) {
        device::checkNative(input.type());
    }

    std::list<device::Scratch> scratch;
    Sources<device::Image> sources;
    for (const Input& input : inputs) {
        device::Image pixels;
        if (input.onDevice()) {
            pixels = stream.attach(input.device, ACCESS_READ)(placement.readInInput());
        } else {
            pixels = scratch.emplace_back(placement.read.size(), input.type()).image();
            stream.upload(placement.hostSource(input.host).pixels, pixels);
        }
        sources.push_back(placement.source(pixels));
    }
    const device::Image output = stream.attach(dst, ACCESS_WRITE);
    if (overlapsAny(sources, output)) {
        const device::Image result = scratch.emplace_back(dst.size(), dst.type()).image();
        operation.compute(sources, {result, placement.area.tl()});
        stream.copy(result, output);
    } else {
        operation.compute(sources, {output, placement.area.tl()});
    }
}

/// A UMat from Mat::getUMat must be idle and ours no longer when the call returns: its pixels go
/// back to the Mat when the caller drops it.
bool wrapsHostMemory(const std::vector<Input>& inputs, const UMat& dst) {
    return dst.u->tempUMat() || std::any_of(inputs.begin(), inputs.end(), [](const Input& input) {
               return input.onDevice() && input.device.u->tempUMat();
           });
}

void runOnDevice(const Arguments& arguments, const Operation& operation,
                 const std::vector<Input>& inputs, const Placement& placement, OutputArray dst) {
    device::Stream& stream = device::Stream::current();
    UMat& output = dst.getUMatRef();
    if (stream.isForeign(output) ||
        std::any_of(inputs.begin(), inputs.end(),
                    [&](const Input& input) { return stream.isForeign(input.device); })) {
        arguments.refuse(
            "a UMat belongs to another OpenCL context; bind that context, or copy through a Mat");
    }
    stream.inFlight().collect();
    dst.create(placement.area.size(), operation.outputType());

    std::optional<String> failure;
    try {
        enqueue(operation, inputs, placement, output, stream);
    } catch (const Exception& error) {
        failure = error.err;
    }
    if (wrapsHostMemory(inputs, output)) {
        stream.inFlight().finish();
    }
    if (failure) {
        reportFallback(arguments.function(), *failure);
        runOnCpu(operation, inputs, placement, dst);
    } else {
        reportDeviceRun(stream.deviceName());
    }
}

}  // namespace

void run(const Arguments& arguments, const Operation& operation, const std::vector<Input>& inputs,
         OutputArray dst, int borderType) {
    arguments.checkBorder(borderType);
    const Placement placement = Placement::of(arguments, inputs, operation.reach(), borderType);
    if (dst.isUMat() && ocl::useOpenCL()) {
        runOnDevice(arguments, operation, inputs, placement, dst);
        return;
    }
    dst.create(placement.area.size(), operation.outputType());
    reportCpuRun(dst.isUMat() ? "OpenCL is off, or has no device" : "the output is not a UMat");
    runOnCpu(operation, inputs, placement, dst);
}

void finish() {
    device::Stream::finishAll();
}

void releaseScratch() {
    device::ScratchPool::releaseAll();
    device::releasePinnedBlocks();
    // The streams still hold the buffers of commands that they have not seen end.
    finish();
}

}  // namespace cv::oclfilters
