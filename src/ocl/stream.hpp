#pragma once

#include <list>
#include <memory>
#include <mutex>
#include <vector>

#include <opencv2/core.hpp>
#include <opencv2/core/ocl.hpp>

#include "ocl/image.hpp"
#include "ocl/in_flight.hpp"
#include "ocl/limits.hpp"
#include "ocl/program.hpp"
#include "ocl/scratch.hpp"

namespace cv::oclfilters::device {

/// The state that one thread keeps for one of OpenCV's queues. It has nothing to do with a streamed
/// image. Whatever fails here throws cv::Exception.
class Stream {
public:
    /// The Stream of this thread's current OpenCL execution context.
    static Stream& current();

    /// While a Pin lives, `current` returns its Stream without the search that a call would
    /// otherwise repeat for each kernel. The thread must bind no other context meanwhile.
    class Pin {
    public:
        explicit Pin(Stream& stream);
        Pin(const Pin&) = delete;
        Pin& operator=(const Pin&) = delete;
        ~Pin();
    };

    /// Waits for every Stream of this thread.
    static void finishAll();

    /// Waits for every Stream of this thread and frees it, ignoring failures.
    static void dropAll();

    /// Frees all but the Stream that this thread used last, since each keeps its context alive.
    static void dropEarlierOnes();

    /// Frees the programs of formulas, apart from those whose kernels another thread holds.
    static void releaseGeneratedPrograms();

    explicit Stream(const ocl::OpenCLExecutionContext& context);

    [[nodiscard]] const String& deviceName() const { return deviceName_; }
    [[nodiscard]] const Limits& limits() const { return limits_; }
    [[nodiscard]] const ocl::Queue& queue() const { return context_.getQueue(); }
    [[nodiscard]] const std::shared_ptr<ScratchPool>& scratchPool() const { return scratchPool_; }
    KernelCache& kernels() { return kernels_; }
    InFlight& inFlight() { return inFlight_; }

    /// Throws unless the device can be trusted. Call it before any work, and before any Pin.
    void vet();

    /// Hold this while enqueueing a kernel. If the device runs one queue at a time, it first waits
    /// for the queue that had the last turn.
    [[nodiscard]] std::unique_lock<std::mutex> takeTurn() const;

    /// Whether the UMat is known to belong to another OpenCL context.
    [[nodiscard]] bool isForeign(const UMat& image) const;

    /// Makes a UMat usable by the commands enqueued next, and holds it until they are done.
    Image attach(const UMat& image, AccessFlag access);

    /// Returns a cl_mem with these values, for the next launch. Recent tables are not sent again.
    void* table(const std::vector<float>& values);

    /// Returns a cl_mem with a continuous matrix that never changes. The copy on the device lasts
    /// as long as the matrix does.
    void* constant(const std::shared_ptr<const Mat>& values);

private:
    struct Table {
        std::shared_ptr<const std::vector<float>> values;
        UMat buffer;
    };

    struct Constant {
        std::weak_ptr<const Mat> values;
        UMat buffer;
    };

    /// After a failure, tables and constants must be sent again, since the command that failed may
    /// be the one that sent them.
    void forgetAfterFailure();
    void sendTo(const UMat& buffer, std::shared_ptr<const void> owner, const void* data,
                size_t bytes);

    ocl::OpenCLExecutionContext context_;
    String deviceName_;
    Limits limits_;
    KernelCache kernels_;
    std::shared_ptr<ScratchPool> scratchPool_;
    std::list<Table> tables_;  ///< Most recently used first.
    std::list<Constant> constants_;
    int knownFailures_ = 0;
    bool isTrusted_ = false;
    /// This comes last, so that it waits for the queue before the other members are freed.
    InFlight inFlight_;
};

}  // namespace cv::oclfilters::device
