#include "ocl/scratch.hpp"

#include <algorithm>
#include <map>

#include "ocl/stream.hpp"

namespace cv::oclfilters::device {
namespace {

struct Registry {
    std::mutex mutex;
    std::map<void*, std::weak_ptr<ScratchPool>> pools;
};

Registry& registry() {
    // This is never destroyed, because a static FrameQueue's threads may still use it at exit.
    static auto* const instance = new Registry();
    return *instance;
}

bool holdsLess(const UMat& buffer, size_t bytes) {
    return buffer.total() < bytes;
}

}  // namespace

UMat allocate(size_t bytes) {
    // OpenCV sets up a context's buffer pools at its first allocation, and races in doing so.
    static std::mutex mutex;
    const std::lock_guard lock(mutex);
    // Each row is one page, because a single row could not hold more than 2 GiB.
    UMat buffer(static_cast<int>(divUp(bytes, PAGE_BYTES)), PAGE_BYTES, CV_8U);
    if (buffer.u->handle == nullptr) {
        CV_Error(Error::StsNoMem, format("could not allocate device memory (%zu bytes)", bytes));
    }
    return buffer;
}

std::shared_ptr<ScratchPool> ScratchPool::of(const ocl::Queue& queue) {
    const std::lock_guard lock(registry().mutex);
    auto& pools = registry().pools;
    for (auto entry = pools.begin(); entry != pools.end();) {
        entry = entry->second.expired() ? pools.erase(entry) : std::next(entry);
    }
    std::shared_ptr<ScratchPool> pool = pools[queue.ptr()].lock();
    if (!pool) {
        pool = std::make_shared<ScratchPool>(queue);
        pools[queue.ptr()] = pool;
    }
    return pool;
}

void ScratchPool::releaseAll() {
    const std::lock_guard lock(registry().mutex);
    for (const auto& entry : registry().pools) {
        if (const auto pool = entry.second.lock()) {
            const std::lock_guard poolLock(pool->mutex_);
            pool->queue_.finish();
            pool->idle_.clear();
        }
    }
}

void ScratchPool::reserve(Leases leases) {
    for (int i = 0; i < leases.count; ++i) {
        giveBack(allocate(leases.largest));
    }
}

UMat ScratchPool::take(size_t bytes) {
    const std::lock_guard lock(mutex_);
    const auto fitting = std::lower_bound(idle_.begin(), idle_.end(), bytes, holdsLess);
    if (fitting == idle_.end()) {
        // The new buffer replaces the largest idle one, so that the pool never has more buffers
        // than were leased at once.
        if (!idle_.empty()) {
            Stream::current().inFlight().hold(idle_.back());
            idle_.pop_back();
        }
        return allocate(bytes);
    }
    UMat buffer = std::move(*fitting);
    idle_.erase(fitting);
    return buffer;
}

void ScratchPool::giveBack(UMat buffer) {
    const std::lock_guard lock(mutex_);
    const auto place = std::lower_bound(idle_.begin(), idle_.end(), buffer.total(), holdsLess);
    idle_.insert(place, std::move(buffer));
}

Scratch::Scratch(Size size, int type) : pool_(Stream::current().scratchPool()) {
    buffer_ = pool_->take(scratchBytes(size, type));
    image_ = {buffer_.u->handle, 0, scratchStep(size.width, type), size.width, size.height, type};
}

Scratch::~Scratch() {
    pool_->giveBack(std::move(buffer_));
}

}  // namespace cv::oclfilters::device
