#include "run/temporary.hpp"

#include <algorithm>
#include <utility>

#ifdef __linux__
#include <sys/mman.h>
#endif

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

HostPool::HostPool(bool keeps) : outer_(std::exchange(threadsPool, this)), keeps_(keeps) {}

HostPool::~HostPool() {
    threadsPool = outer_;
    if (keeps_) {
        kept_blocks::keep(std::move(idle_));
    }
}

bool HostPool::isKeeping() {
    return threadsPool != nullptr && threadsPool->keeps_;
}

Temporary<Mat>::Temporary(Size size, int type) : pool_(threadsPool) {
    const size_t bytes = size_t{1} * size.width * size.height * CV_ELEM_SIZE(type);
    if (pool_ != nullptr && !pool_->idle_.empty()) {
        // If no block is large enough, the new one replaces the largest. So the pool never has more
        // blocks than were in use at once.
        auto& idle = pool_->idle_;
        block_.splice(block_.end(), idle,
                      std::lower_bound(idle.begin(), std::prev(idle.end()), bytes, holdsLess));
    }
    if (block_.empty() || holdsLess(block_.front(), bytes)) {
        if (HostPool::isKeeping()) {
            kept_blocks::keep(std::exchange(block_, kept_blocks::take(bytes)));
        } else {
            block_.clear();
        }
    }
    if (block_.empty()) {
        block_.push_back(allocate(size, type));
    }
    image_ = Mat(size, type, block_.front().data);
}

Temporary<Mat>::~Temporary() {
    if (pool_ != nullptr) {
        auto& idle = pool_->idle_;
        idle.splice(std::lower_bound(idle.begin(), idle.end(), bytesOf(block_.front()), holdsLess),
                    block_);
    }
}

}  // namespace cv::oclfilters
