#pragma once

#include <cstdint>
#include <deque>
#include <memory>
#include <vector>

#include <opencv2/core.hpp>
#include <opencv2/core/ocl.hpp>

namespace cv::oclfilters::device {

/// Keeps alive what one thread's queued commands use, and notices when they fail.
///
/// ocl::Kernel::run keeps buffers alive with a callback for each launch, which costs as much as
/// filtering a 4K image. Here commands form batches, and one event marks the end of each.
class InFlight {
public:
    explicit InFlight(ocl::Queue queue) : queue_(std::move(queue)) {}
    InFlight(const InFlight&) = delete;
    InFlight& operator=(const InFlight&) = delete;
    ~InFlight();

    void hold(const UMat& buffer);
    void hold(std::shared_ptr<const void> hostData);

    /// Call this before each filter. It closes the open batch if that is due, and frees what
    /// finished batches held. It throws if one of them failed.
    void collect();

    /// Waits for every command, and throws unless the driver reports them all complete.
    void finish();

    /// How many times `collect` and `finish` have thrown.
    [[nodiscard]] int failures() const { return failures_; }

private:
    struct Buffer {
        UMat memory;
        uint64_t lastBatch;
    };
    struct Batch {
        std::shared_ptr<void> end;  ///< A cl_event.
        std::vector<std::shared_ptr<const void>> hostData;
    };

    [[nodiscard]] uint64_t openBatch() const { return retired_ + closed_.size(); }
    [[nodiscard]] bool isBatchDue() const;
    /// Returns OpenCL's status, which is an error if the queue took no event.
    int closeBatch();
    /// Returns the first error among the batches that have ended.
    int retireBatches();
    void checkCompletion(int status);

    ocl::Queue queue_;
    std::vector<Buffer> buffers_;
    std::deque<Batch> closed_;
    Batch open_;
    int callsInBatch_ = 0;
    int failures_ = 0;
    uint64_t retired_ = 0;
};

}  // namespace cv::oclfilters::device
