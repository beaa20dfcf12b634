#include "tiles/round_trip.hpp"

#include "core/geometry.hpp"
#include "cpu/bordered_line.hpp"
#include "ocl/api.hpp"
#include "ocl/stream.hpp"
#include "ocl/transfer.hpp"
#include "opencv2/oclfilters/runtime.hpp"

namespace cv::oclfilters {
namespace {

/// Whether the driver can move these pixels as they lie, at bus speed.
bool isReadyToMove(const Mat& host, const device::Image& image) {
    return host.u != nullptr && host.u->currAllocator == pinnedAllocator() && host.isContinuous() &&
           host.cols * host.elemSize() == image.step;
}

device::Image imageIn(const UMat& memory, Size size, int type) {
    return {memory.u->handle, 0, scratchStep(size.width, type), size.width, size.height, type};
}

}  // namespace

device::Image RoundTrip::Buffer::onDevice(Size size, Size largest, int type) {
    if (const size_t bytes = scratchBytes(larger(size, largest), type); memory.total() < bytes) {
        memory.release();
        memory = device::allocate(bytes);
    }
    return imageIn(memory, size, type);
}

Mat RoundTrip::Buffer::onHost(const device::Image& image) {
    pinned.allocator = pinnedAllocator();
    pinned.create(memory.size(), CV_8U);
    return {image.rows, image.cols, image.type(), pinned.data, image.step};
}

RoundTrip::RoundTrip(const ocl::OpenCLExecutionContext& device, TileRoom room)
    : room_(std::move(room)), context_(device.getContext().ptr()) {
    const ocl::OpenCLExecutionContext own = device.cloneWithNewQueue();
    if (own.getQueue().ptr() == nullptr) {
        CV_Error(Error::OpenCLApiCallError, "could not create a queue");
    }
    own.bind();
}

RoundTrip::~RoundTrip() {
    device::Stream::dropAll();
}

Source<device::Image> RoundTrip::upload(int input, const Source<Mat>& source, Rect area) {
    const Rect inBuffer = area - source.origin;
    const bool isHeld = (inBuffer & Rect(Point(), source.pixels.size())) == inBuffer;
    Mat host = isHeld ? source.pixels(inBuffer) : Mat();
    if (device::canShare(host)) {
        return {device::share(host, ACCESS_READ), area.tl(), source.whole, source.border};
    }
    const device::Image image =
        inputs_[input].onDevice(area.size(), room_.inputs[input], source.pixels.type());
    if (!isReadyToMove(host, image)) {
        host = inputs_[input].onHost(image);
        cpu::copyExtended(source, area.tl(), host);
    }
    device::send(host.data, image);
    return {image, area.tl(), source.whole, source.border};
}

Sources<device::Image> RoundTrip::uploadAll(const Tile& tile) {
    const Areas regions = tile.job->needs(areasOf(tile.targets));
    const Feedback& feedback = tile.feedback;
    Sources<device::Image> sent(tile.sources.size());
    for (int i = 0; i < tile.job->inputCount(); ++i) {
        if (!regions[i].empty() && feedback.resultFor(i) == Feedback::NOT_FED) {
            sent[i] = upload(i, tile.sources[i], regions[i]);
        }
    }
    if (!feedback.from) {
        return sent;
    }
    // The flush lets the uploads above go on while the previous frame is computed.
    clFlush(device::handleOf(device::Stream::current().queue()));
    feedback.from->done.wait();
    for (int i = 0; i < tile.job->inputCount(); ++i) {
        if (const int result = feedback.resultFor(i);
            !regions[i].empty() && result != Feedback::NOT_FED) {
            const auto [whole, type] = tile.job->input(i);
            sent[i] =
                feedback.from->context == context_
                    ? Source<device::Image>{imageIn(feedback.from->buffers[result], whole, type),
                                            {},
                                            whole,
                                            tile.job->border()}
                    : upload(i, tile.sources[i], regions[i]);
        }
    }
    return sent;
}

/// Gives this frame's result buffers to the next frame, and reuses the previous frame's in their
/// place. So a video allocates nothing after its first few frames.
void RoundTrip::handOver(const Feedback& feedback) {
    const bool wasFedHere = feedback.from && feedback.from->context == context_;
    for (size_t i = 0; i < results_.size(); ++i) {
        feedback.to->buffers.push_back(std::exchange(
            results_[i].memory, wasFedHere ? std::move(feedback.from->buffers[i]) : UMat()));
    }
    feedback.to->context = context_;
}

void RoundTrip::compute(const Tile& tile) {
    const Job& job = *tile.job;
    job.checkNative();
    device::Stream& stream = device::Stream::current();
    stream.vet();
    // A pool that grew as it went would hold old and new buffers at once, past the budget.
    stream.scratchPool()->reserve(std::exchange(room_.scratch, {}));
    room_.inputs.resize(job.inputCount());
    room_.results.resize(job.resultCount());
    inputs_.resize(job.inputCount());
    results_.resize(job.resultCount());

    const Sources<device::Image> sources = uploadAll(tile);
    // A result that the next frame reads stays in a buffer of ours.
    const auto isShared = [&](const Mat& host) {
        return !tile.feedback.to && device::canShare(host);
    };
    Targets<device::Image> targets(job.resultCount());
    for (int i = 0; i < job.resultCount(); ++i) {
        if (const Mat& host = tile.targets[i].pixels; !host.empty()) {
            targets[i] = {isShared(host)
                              ? device::share(host, ACCESS_WRITE)
                              : results_[i].onDevice(host.size(), room_.results[i], host.type()),
                          tile.targets[i].origin};
        }
    }
    job.compute(sources, targets);
    std::vector<Mat> received(job.resultCount());
    for (int i = 0; i < job.resultCount(); ++i) {
        const Mat& host = tile.targets[i].pixels;
        received[i] = host;
        if (isShared(host)) {
            device::publish(targets[i].pixels);
        } else if (!host.empty()) {
            if (!isReadyToMove(host, targets[i].pixels)) {
                received[i] = results_[i].onHost(targets[i].pixels);
            }
            device::receive(targets[i].pixels, received[i].data);
        }
    }
    stream.inFlight().finish();
    for (int i = 0; i < job.resultCount(); ++i) {
        if (received[i].data != tile.targets[i].pixels.data) {
            received[i].copyTo(tile.targets[i].pixels);
        }
    }
    if (tile.feedback.to) {
        handOver(tile.feedback);
    }
}

}  // namespace cv::oclfilters
