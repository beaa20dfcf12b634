#include "run/temporary.hpp"

#include <algorithm>
#include <utility>

#ifdef __linux__
#include <sys/mman.h>
#endif

#include "run/kept_blocks.hpp"

namespace cv::oclfilters {
namespace {

thread_local HostPool* threadsPool = nullptr;

size_t bytesOf(const Mat& block) {
    return block.total() * block.elemSize();
}

bool holdsLess(const Mat& block, size_t bytes) {
    return bytesOf(block) < bytes;
}

Mat allocate(Size size, int type) {
    Mat block(size, type);
#ifdef __linux__
    // Mapping a large block in pages of 4 KB takes several times as long.
    constexpr int HUGE_PAGE = 2 << 20;
    if (bytesOf(block) >= 4 * size_t{HUGE_PAGE}) {
        madvise(alignPtr(block.data, HUGE_PAGE), bytesOf(block) - HUGE_PAGE, MADV_HUGEPAGE);
    }
#endif
    return block;
}

}  // namespace

HostPool::HostPool() : outer_(std::exchange(threadsPool, this)) {}

HostPool::~HostPool() {
    threadsPool = outer_;
    kept_blocks::keep(idle_);
}

Temporary<Mat>::Temporary(Size size, int type) : pool_(threadsPool) {
    const size_t bytes = size_t{1} * size.width * size.height * CV_ELEM_SIZE(type);
    if (pool_ != nullptr && !pool_->idle_.empty()) {
        std::vector<Mat>& idle = pool_->idle_;
        // If no block is large enough, the new one replaces the largest. So the pool never has more
        // blocks than were in use at once.
        const auto taken = std::lower_bound(idle.begin(), idle.end() - 1, bytes, holdsLess);
        block_ = holdsLess(*taken, bytes) ? Mat() : *taken;
        idle.erase(taken);
    }
    if (block_.empty() && pool_ != nullptr) {
        block_ = kept_blocks::take(bytes);
    }
    if (block_.empty()) {
        block_ = allocate(size, type);
    }
    image_ = Mat(size, type, block_.data);
}

Temporary<Mat>::~Temporary() {
    if (pool_ != nullptr) {
        std::vector<Mat>& idle = pool_->idle_;
        idle.insert(std::lower_bound(idle.begin(), idle.end(), bytesOf(block_), holdsLess), block_);
    }
}

}  // namespace cv::oclfilters
