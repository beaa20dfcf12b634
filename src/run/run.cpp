#include "run/run.hpp"

#include <algorithm>
#include <list>
#include <optional>

#include <opencv2/core/ocl.hpp>

#include "core/geometry.hpp"
#include "ocl/pinned.hpp"
#include "ocl/stream.hpp"
#include "opencv2/oclfilters/runtime.hpp"
#include "run/overlap.hpp"
#include "run/report.hpp"

namespace cv::oclfilters {
namespace {

/// Where a call's inputs lie in their whole images, and what it reads around them.
struct Placement {
    Size whole;
    Rect area;
    Rect read;
    int border = BORDER_CONSTANT;

    /// `read`, counted from an input's first pixel. It reaches into the input's parent.
    [[nodiscard]] Rect readInInput() const { return read - area.tl(); }

    template <class Image>
    [[nodiscard]] Source<Image> source(Image pixels) const {
        return {std::move(pixels), read.tl(), whole, border};
    }
};

Placement place(const Arguments& arguments, const std::vector<Input>& inputs, Size reach,
                int borderType) {
    const Size size = inputs.front().size();
    Size whole = size;
    Point origin;
    if ((borderType & BORDER_ISOLATED) == 0) {
        inputs.front().locate(whole, origin);
        for (size_t i = 1; i < inputs.size(); ++i) {
            Size otherWhole;
            Point otherOrigin;
            inputs[i].locate(otherWhole, otherOrigin);
            if (otherWhole != whole || otherOrigin != origin) {
                arguments.refuse(format(
                    "input %zu lies at (%d, %d) in a %dx%d image, but input 0 at (%d, %d) in a "
                    "%dx%d one; place them alike, or add BORDER_ISOLATED",
                    i, otherOrigin.x, otherOrigin.y, otherWhole.width, otherWhole.height, origin.x,
                    origin.y, whole.width, whole.height));
            }
        }
    }
    const int border = borderType & ~BORDER_ISOLATED;
    const Rect area(origin, size);
    return {whole, area, footprint(area, reach, whole, border), border};
}

/// A view of `area`, which may lie outside `image` but not outside its parent.
Mat viewOf(const Mat& image, Rect area) {
    uchar* first = image.data + area.y * static_cast<ptrdiff_t>(image.step[0]) +
                   area.x * static_cast<ptrdiff_t>(image.elemSize());
    return {area.size(), image.type(), first, image.step[0]};
}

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
        sources.push_back(placement.source(viewOf(mapped.back(), placement.readInInput())));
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
            stream.upload(viewOf(input.host, placement.readInInput()), pixels);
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
    const Placement placement = place(arguments, inputs, operation.reach(), borderType);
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
