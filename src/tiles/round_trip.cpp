#include "tiles/round_trip.hpp"

#include <mutex>

#include "core/geometry.hpp"
#include "cpu/bordered_line.hpp"
#include "ocl/api.hpp"
#include "ocl/stream.hpp"
#include "opencv2/oclfilters/runtime.hpp"

namespace cv::oclfilters {
namespace {

/// Whether the driver can move these pixels as they lie, at bus speed.
bool isReadyToMove(const Mat& host, const device::Image& image) {
    return host.u != nullptr && host.u->currAllocator == pinnedAllocator() && host.isContinuous() &&
           host.cols * host.elemSize() == image.step;
}

/// On a processor, lanes take turns to run kernels. They would only share its cores, and PoCL can
/// abort if one kernel runs on two queues at once with different sizes.
class ProcessorTurn {
public:
    explicit ProcessorTurn(const ocl::Queue& queue) : queue_(queue) {
        static std::mutex mutex;
        if (isProcessor(ocl::OpenCLExecutionContext::getCurrent().getDevice())) {
            lock_ = std::unique_lock(mutex);
        }
    }
    ProcessorTurn(const ProcessorTurn&) = delete;
    ProcessorTurn& operator=(const ProcessorTurn&) = delete;

    ~ProcessorTurn() {
        if (lock_) {
            clFinish(device::handleOf(queue_));
        }
    }

private:
    const ocl::Queue& queue_;
    std::unique_lock<std::mutex> lock_;
};

}  // namespace

bool isProcessor(const ocl::Device& device) {
    return (device.type() & ocl::Device::TYPE_CPU) != 0;
}

device::Image RoundTrip::Buffer::onDevice(Size size, Size largest, int type) {
    if (const size_t bytes = scratchBytes(larger(size, largest), type); device_.total() < bytes) {
        device_.release();
        device_ = device::allocate(bytes);
    }
    return {device_.u->handle, 0, scratchStep(size.width, type), size.width, size.height, type};
}

Mat RoundTrip::Buffer::onHost(const device::Image& image) {
    pinned_.allocator = pinnedAllocator();
    pinned_.create(device_.size(), CV_8U);
    return {image.rows, image.cols, image.type(), pinned_.data, image.step};
}

RoundTrip::RoundTrip(const ocl::OpenCLExecutionContext& device, Size largest) : largest_(largest) {
    const ocl::OpenCLExecutionContext own = device.cloneWithNewQueue();
    if (own.getQueue().ptr() == nullptr) {
        CV_Error(Error::OpenCLApiCallError, "could not create a queue");
    }
    own.bind();
}

RoundTrip::~RoundTrip() {
    device::Stream::dropAll();
}

void RoundTrip::compute(const Operation& operation, const Sources<Mat>& sources,
                        const Target<Mat>& target) {
    device::checkNative(target.pixels.type());
    device::Stream& stream = device::Stream::current();
    if (!std::exchange(hasReserved_, true) && !largest_.empty()) {
        // A pool that grew as it went would hold old and new buffers at once, past the budget.
        stream.scratchPool()->reserve(operation.scratchWithin(largest_, sources.front().whole));
    }

    inputs_.resize(sources.size());
    Sources<device::Image> sent;
    for (int i = 0; i < static_cast<int>(sources.size()); ++i) {
        const Source<Mat>& source = sources[i];
        device::checkNative(source.pixels.type());
        const Size reach = operation.reachInto(i);
        const Rect area = withHalo(target.area(), reach, source.whole, source.border);
        const Size largest =
            largest_.empty() ? Size() : smaller(largest_ + reach * 2, source.whole);
        const device::Image image = inputs_[i].onDevice(area.size(), largest, source.pixels.type());

        const Rect inBuffer = area - source.origin;
        const bool isHeld = (inBuffer & Rect(Point(), source.pixels.size())) == inBuffer;
        Mat host = isHeld ? source.pixels(inBuffer) : Mat();
        if (!isReadyToMove(host, image)) {
            host = inputs_[i].onHost(image);
            cpu::copyExtended(source, area.tl(), host);
        }
        stream.send(host.data, image);
        sent.push_back({image, area.tl(), source.whole, source.border});
    }

    const device::Image result =
        output_.onDevice(target.pixels.size(), largest_, target.pixels.type());
    {
        const ProcessorTurn turn(stream.queue());
        operation.compute(sent, {result, target.origin});
    }
    const Mat host = isReadyToMove(target.pixels, result) ? target.pixels : output_.onHost(result);
    stream.receive(result, host.data);
    stream.inFlight().finish();
    if (host.data != target.pixels.data) {
        host.copyTo(target.pixels);
    }
}

}  // namespace cv::oclfilters
