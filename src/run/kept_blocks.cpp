#include "run/kept_blocks.hpp"

#include <algorithm>
#include <functional>
#include <list>
#include <mutex>

namespace cv::oclfilters::kept_blocks {
namespace {

/// malloc reuses smaller blocks by itself.
constexpr size_t LEAST_BYTES = 128 << 10;
constexpr size_t MOST_BYTES = 64 << 20;

/// The blocks are listed from the newest on. This does nothing while another thread has them, since
/// fresh memory will do. Waiting could take for ever in a forked child.
void withBlocks(const std::function<void(std::list<Mat>&)>& visit) {
    // Never destroyed: the threads of a static FrameQueue may outlive them.
    static auto& mutex = *new std::mutex();
    static auto& blocks = *new std::list<Mat>();
    if (const std::unique_lock lock(mutex, std::try_to_lock); lock) {
        visit(blocks);
    }
}

}  // namespace

Mat take(size_t bytes) {
    Mat taken;
    if (bytes >= LEAST_BYTES) {
        withBlocks([&](std::list<Mat>& blocks) {
            const auto found = std::find_if(blocks.begin(), blocks.end(), [&](const Mat& block) {
                return block.u->size >= bytes && block.u->size / 2 <= bytes;
            });
            if (found != blocks.end()) {
                taken = *found;
                blocks.erase(found);
            }
        });
    }
    return taken;
}

void keep(const std::vector<Mat>& blocks) {
    for (const Mat& block : blocks) {
        // An application's own allocator might be gone by the time that the block is freed.
        if (block.empty() || block.u->size < LEAST_BYTES || block.u->size > MOST_BYTES ||
            block.u->currAllocator != Mat::getStdAllocator()) {
            continue;
        }
        withBlocks([&](std::list<Mat>& kept) {
            kept.push_front(block);
            size_t total = 0;
            kept.remove_if([&](const Mat& old) { return (total += old.u->size) > MOST_BYTES; });
        });
    }
}

void release() {
    withBlocks([](std::list<Mat>& blocks) { blocks.clear(); });
}

}  // namespace cv::oclfilters::kept_blocks
