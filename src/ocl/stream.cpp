#include "ocl/stream.hpp"

#include <algorithm>
#include <cstring>
#include <exception>
#include <utility>

#include "core/unless_forked.hpp"
#include "ocl/api.hpp"
#include "ocl/vetting.hpp"

namespace cv::oclfilters::device {
namespace {

constexpr size_t STREAMS_PER_THREAD = 8;
constexpr size_t TABLES_PER_STREAM = 8;

thread_local Stream* pinnedStream = nullptr;

/// Most recently used first.
std::list<Stream>& threadStreams() {
    thread_local const UnlessForked<std::list<Stream>> streams;
    return *streams;
}

}  // namespace

Stream::Pin::Pin(Stream& stream) {
    pinnedStream = &stream;
}

Stream::Pin::~Pin() {
    pinnedStream = nullptr;
}

Stream& Stream::current() {
    if (pinnedStream != nullptr) {
        return *pinnedStream;
    }
    const auto& context = ocl::OpenCLExecutionContext::getCurrent();
    std::list<Stream>& streams = threadStreams();
    const auto found = std::find_if(streams.begin(), streams.end(), [&](const Stream& stream) {
        return stream.queue().ptr() == context.getQueue().ptr();
    });
    if (found != streams.end()) {
        streams.splice(streams.begin(), streams, found);
        return streams.front();
    }
    if (streams.size() == STREAMS_PER_THREAD) {
        streams.back().inFlight_.finish();
        streams.pop_back();
    }
    return streams.emplace_front(context);
}

void Stream::finishAll() {
    std::exception_ptr failure;
    for (Stream& stream : threadStreams()) {
        try {
            stream.inFlight_.finish();
        } catch (const Exception&) {
            failure = std::current_exception();
        }
    }
    if (failure) {
        std::rethrow_exception(failure);
    }
}

void Stream::dropAll() {
    threadStreams().clear();
}

void Stream::dropEarlierOnes() {
    std::list<Stream>& streams = threadStreams();
    while (streams.size() > 1) {
        streams.pop_back();
    }
}

void Stream::releaseGeneratedPrograms() {
    for (Stream& stream : threadStreams()) {
        stream.kernels_.dropOldGenerated(0);
    }
    unloadGeneratedPrograms();
}

Stream::Stream(const ocl::OpenCLExecutionContext& context)
    : context_(context),
      deviceName_(context.getDevice().name()),
      limits_(Limits::of(context.getDevice())),
      scratchPool_(ScratchPool::of(context.getQueue())),
      inFlight_(context.getQueue()) {}

void Stream::vet() {
    if (!isTrusted_) {
        checkTrust(context_);
        isTrusted_ = true;
    }
}

std::unique_lock<std::mutex> Stream::takeTurn() const {
    if (!limits_.runsOneQueue) {
        return {};
    }
    static std::mutex mutex;
    // The pool identifies the queue that had the last turn. That queue is idle once no Stream holds
    // its pool. This pointer is never destroyed, because a static FrameQueue's threads may still
    // use it at exit.
    static auto& last = *new std::weak_ptr<ScratchPool>();
    std::unique_lock turn(mutex);
    if (const auto other = std::exchange(last, scratchPool_).lock();
        other && other != scratchPool_) {
        clFinish(handleOf(other->queue()));
    }
    return turn;
}

bool Stream::isForeign(const UMat& image) const {
    if (image.u == nullptr || !image.u->allocatorContext) {
        return false;
    }
    const auto* owner = static_cast<const ocl::Context*>(image.u->allocatorContext.get());
    return owner->ptr() != context_.getContext().ptr();
}

Image Stream::attach(const UMat& image, AccessFlag access) {
    if (image.u->handle == nullptr) {
        CV_Error(Error::StsNoMem,
                 "a UMat has no device memory: it is too large, or was made with OpenCL off");
    }
    if (image.u->refcount != 0) {
        CV_Error(Error::StsError,
                 "a UMat is mapped to the host: release the Mat from getMat first");
    }
    inFlight_.hold(image);
    return Image::of(image, image.handle(access));
}

void Stream::forgetAfterFailure() {
    if (std::exchange(knownFailures_, inFlight_.failures()) != inFlight_.failures()) {
        for (Table& known : tables_) {
            known.values.reset();
        }
        for (Constant& known : constants_) {
            known.values.reset();
        }
    }
}

void Stream::sendTo(const UMat& buffer, std::shared_ptr<const void> owner, const void* data,
                    size_t bytes) {
    inFlight_.hold(std::move(owner));
    check(clEnqueueWriteBuffer(handleOf(queue()), static_cast<cl_mem>(buffer.u->handle), CL_FALSE,
                               0, bytes, data, 0, nullptr, nullptr),
          "send weights to the device");
}

void* Stream::constant(const std::shared_ptr<const Mat>& values) {
    forgetAfterFailure();
    for (const Constant& known : constants_) {
        if (known.values.lock() == values) {
            return known.buffer.u->handle;
        }
    }
    constants_.remove_if([&](const Constant& known) {
        const bool isDead = known.values.expired();
        if (isDead) {
            inFlight_.hold(known.buffer);
        }
        return isDead;
    });
    const size_t bytes = values->total() * values->elemSize();
    // It counts as sent only once the queue has taken the command.
    Constant& added = constants_.emplace_front(Constant{{}, allocate(bytes)});
    sendTo(added.buffer, values, values->data, bytes);
    added.values = values;
    return added.buffer.u->handle;
}

void* Stream::table(const std::vector<float>& values) {
    forgetAfterFailure();
    const size_t bytes = values.size() * sizeof(float);
    auto table = std::find_if(tables_.begin(), tables_.end(), [&](const Table& known) {
        return known.values && known.values->size() == values.size() &&
               std::memcmp(known.values->data(), values.data(), bytes) == 0;
    });
    if (table == tables_.end()) {
        if (tables_.size() < TABLES_PER_STREAM) {
            tables_.emplace_back();
        }
        // Overwriting the oldest table is safe: the queue runs the kernels that read it first.
        table = std::prev(tables_.end());
        table->values.reset();
        if (table->buffer.total() < bytes) {
            if (!table->buffer.empty()) {
                inFlight_.hold(table->buffer);
            }
            table->buffer = allocate(bytes);
        }
        const auto sent = std::make_shared<const std::vector<float>>(values);
        sendTo(table->buffer, sent, sent->data(), bytes);
        table->values = sent;
    }
    tables_.splice(tables_.begin(), tables_, table);
    return table->buffer.u->handle;
}

}  // namespace cv::oclfilters::device
