#include "run/kept_blocks.hpp"

#include <algorithm>
#include <chrono>
#include <mutex>
#include <thread>

namespace cv::oclfilters::kept_blocks {
namespace {

/// malloc reuses smaller blocks by itself.
constexpr size_t LEAST_BYTES = 128 << 10;
/// This holds eight float planes of 1080p. Larger images get huge pages, whose faults cost less.
constexpr size_t MOST_BYTES = 64 << 20;

/// Locks the kept blocks, unless another thread has locked them. It never waits, because in a
/// forked child that thread may no longer exist.
class Access {
public:
    /// From the newest on. It is null without the lock.
    [[nodiscard]] Blocks* blocks() const { return lock_ ? &store().blocks : nullptr; }

private:
    struct Store {
        std::mutex mutex;
        Blocks blocks;
    };

    /// It is never destroyed, because other threads may still run filters at exit.
    static Store& store() {
        static Store& only = *new Store();
        return only;
    }

    std::unique_lock<std::mutex> lock_{store().mutex, std::try_to_lock};
};

}  // namespace

Blocks take(size_t bytes) {
    Blocks taken;
    if (bytes < LEAST_BYTES) {
        return taken;
    }
    const Access access;
    if (Blocks* kept = access.blocks()) {
        // A much larger block is left for the image that needs it.
        const auto found = std::find_if(kept->begin(), kept->end(), [&](const Mat& block) {
            return block.u->size >= bytes && block.u->size / 2 <= bytes;
        });
        if (found != kept->end()) {
            taken.splice(taken.end(), *kept, found);
        }
    }
    return taken;
}

void keep(Blocks blocks) {
    // An application's own allocator might be gone by the time that its block is freed.
    blocks.remove_if([](const Mat& block) {
        return block.empty() || block.u->size < LEAST_BYTES ||
               block.u->currAllocator != Mat::getStdAllocator();
    });
    if (blocks.empty()) {
        return;
    }
    const Access access;
    if (Blocks* kept = access.blocks()) {
        // What does not fit stays in `blocks`, and so is freed once the lock is gone.
        blocks.splice(blocks.end(), *kept);
        size_t room = MOST_BYTES;
        for (auto next = blocks.begin(); next != blocks.end();) {
            if (const auto block = next++; block->u->size <= room) {
                room -= block->u->size;
                kept->splice(kept->end(), blocks, block);
            }
        }
    }
}

void release() {
    constexpr int MOST_TRIES = 100;
    Blocks freed;
    for (int tries = 0; tries < MOST_TRIES; ++tries) {
        if (const Access access; Blocks* kept = access.blocks()) {
            freed.swap(*kept);
            return;
        }
        std::this_thread::sleep_for(std::chrono::milliseconds(1));
    }
}

}  // namespace cv::oclfilters::kept_blocks
