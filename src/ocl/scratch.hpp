#pragma once

#include <memory>
#include <mutex>
#include <vector>

#include <opencv2/core.hpp>
#include <opencv2/core/ocl.hpp>

#include "core/leases.hpp"
#include "ocl/image.hpp"

namespace cv::oclfilters::device {

constexpr int PAGE_BYTES = 4096;

/// Allocates whole pages of device memory, or throws. UMat alone would settle for the host's.
UMat allocate(size_t bytes);

/// The idle scratch buffers of one queue. A buffer can be lent again as soon as its last command is
/// enqueued, because the queue runs commands in order.
class ScratchPool {
public:
    /// Threads that share a queue share its pool, which lasts as long as one of them holds it.
    static std::shared_ptr<ScratchPool> of(const ocl::Queue& queue);
    static void releaseAll();

    explicit ScratchPool(ocl::Queue queue) : queue_(std::move(queue)) {}

    [[nodiscard]] const ocl::Queue& queue() const { return queue_; }

    /// Allocates ahead, so that these leases will need no allocation. The pool must be empty.
    void reserve(Leases leases);

    UMat take(size_t bytes);
    void giveBack(UMat buffer);

private:
    ocl::Queue queue_;
    std::mutex mutex_;
    std::vector<UMat> idle_;  ///< Smallest first.
};

/// A temporary image for the commands that this thread enqueues while the lease lasts.
class Scratch {
public:
    Scratch(Size size, int type);
    Scratch(const Scratch&) = delete;
    Scratch& operator=(const Scratch&) = delete;
    ~Scratch();

    [[nodiscard]] const Image& image() const { return image_; }

private:
    std::shared_ptr<ScratchPool> pool_;
    UMat buffer_;
    Image image_;
};

}  // namespace cv::oclfilters::device
