#include "ocl/in_flight.hpp"

#include <algorithm>

#include "ocl/api.hpp"

namespace cv::oclfilters::device {
namespace {

constexpr int CALLS_PER_BATCH = 64;

}  // namespace

InFlight::~InFlight() {
    clFinish(handleOf(queue_));
}

void InFlight::hold(const UMat& buffer) {
    const auto held = std::find_if(buffers_.rbegin(), buffers_.rend(),
                                   [&](const Buffer& other) { return other.memory.u == buffer.u; });
    if (held == buffers_.rend()) {
        buffers_.push_back({buffer, openBatch()});
    } else {
        held->lastBatch = openBatch();
    }
}

void InFlight::hold(std::shared_ptr<const void> hostData) {
    open_.hostData.push_back(std::move(hostData));
}

void InFlight::collect() {
    if (isBatchDue()) {
        if (closeBatch() == CL_SUCCESS) {
            checkCompletion(retireBatches());
        } else {
            finish();
        }
    }
    ++callsInBatch_;
}

void InFlight::finish() {
    // clFinish need not report a command that ended badly, but the event after it does.
    const cl_int marked = closeBatch();
    const cl_int waited = clFinish(handleOf(queue_));
    // NVIDIA's driver may complete the event only after clFinish has returned.
    if (!closed_.empty()) {
        auto* const last = static_cast<cl_event>(closed_.back().end.get());
        clWaitForEvents(1, &last);
    }
    const cl_int ended = retireBatches();
    // If their worker has died, some drivers return from both waits and leave the event pending.
    const cl_int pending =
        closed_.empty() ? CL_SUCCESS : CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST;
    closed_.clear();
    open_ = {};
    buffers_.clear();
    callsInBatch_ = 0;
    checkCompletion(std::min({marked, waited, ended, pending}));
}

void InFlight::checkCompletion(int status) {
    failures_ += status != CL_SUCCESS ? 1 : 0;
    check(status, "complete work that was queued on the OpenCL device");
}

bool InFlight::isBatchDue() const {
    // A buffer that its owner has dropped must not wait for a full batch: it may be a gigabyte.
    const auto isAbandoned = [](const Buffer& held) {
        return CV_XADD(&held.memory.u->urefcount, 0) == 1;
    };
    return callsInBatch_ >= CALLS_PER_BATCH ||
           std::any_of(buffers_.begin(), buffers_.end(), isAbandoned);
}

int InFlight::closeBatch() {
    cl_event end = nullptr;
    const cl_int status = clEnqueueMarkerWithWaitList(handleOf(queue_), 0, nullptr, &end);
    if (status != CL_SUCCESS) {
        return status;
    }
    open_.end.reset(end, [](cl_event event) { clReleaseEvent(event); });
    closed_.push_back(std::exchange(open_, {}));
    callsInBatch_ = 0;
    clFlush(handleOf(queue_));
    return CL_SUCCESS;
}

int InFlight::retireBatches() {
    cl_int firstError = CL_SUCCESS;
    while (!closed_.empty()) {
        cl_int state = CL_COMPLETE;
        const cl_int asked =
            clGetEventInfo(static_cast<cl_event>(closed_.front().end.get()),
                           CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof state, &state, nullptr);
        if (asked == CL_SUCCESS && state > CL_COMPLETE) {
            break;
        }
        if (firstError == CL_SUCCESS) {
            firstError = asked == CL_SUCCESS ? state : asked;
        }
        closed_.pop_front();
        ++retired_;
    }
    buffers_.erase(std::remove_if(buffers_.begin(), buffers_.end(),
                                  [&](const Buffer& held) { return held.lastBatch < retired_; }),
                   buffers_.end());
    return firstError;
}

}  // namespace cv::oclfilters::device
