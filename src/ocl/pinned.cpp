#include "ocl/pinned.hpp"

#include <algorithm>
#include <list>
#include <memory>
#include <mutex>

#include "ocl/api.hpp"
#include "opencv2/oclfilters/runtime.hpp"

namespace cv::oclfilters {
namespace device {
namespace {

/// Pinned memory is taken from the whole system, so only this much is kept idle.
constexpr size_t MAX_IDLE_BYTES = size_t{1} << 30;

/// A host-side OpenCL buffer that stays mapped. Drivers copy to and from such memory directly.
class Block {
public:
    Block(const ocl::OpenCLExecutionContext& context, size_t bytes)
        : context_(context),
          bytes_(bytes),
          buffer_(clCreateBuffer(static_cast<cl_context>(context.getContext().ptr()),
                                 CL_MEM_ALLOC_HOST_PTR, bytes, nullptr, nullptr)) {
        if (buffer_ != nullptr) {
            data_ = clEnqueueMapBuffer(handleOf(context.getQueue()), buffer_, CL_TRUE,
                                       CL_MAP_READ | CL_MAP_WRITE, 0, bytes, 0, nullptr, nullptr,
                                       nullptr);
        }
    }
    Block(const Block&) = delete;
    Block& operator=(const Block&) = delete;

    ~Block() {
        if (data_ != nullptr) {
            clEnqueueUnmapMemObject(handleOf(context_.getQueue()), buffer_, data_, 0, nullptr,
                                    nullptr);
            clFinish(handleOf(context_.getQueue()));
        }
        if (buffer_ != nullptr) {
            clReleaseMemObject(buffer_);
        }
    }

    /// Null if the driver had no memory to pin.
    [[nodiscard]] uchar* data() const { return static_cast<uchar*>(data_); }
    [[nodiscard]] size_t bytes() const { return bytes_; }

    [[nodiscard]] bool suits(const ocl::OpenCLExecutionContext& context, size_t bytes) const {
        return context.getContext().ptr() == context_.getContext().ptr() && bytes <= bytes_ &&
               bytes_ / 2 <= bytes;
    }

private:
    ocl::OpenCLExecutionContext context_;
    size_t bytes_;
    cl_mem buffer_;
    void* data_ = nullptr;
};

/// Pinning 25 MB takes about 15 ms, far longer than sending it, so blocks are reused.
class PinnedAllocator final : public MatAllocator {
public:
    UMatData* allocate(int dims, const int* sizes, int type, void* data, size_t* step,
                       AccessFlag access, UMatUsageFlags usage) const override {
        if (data == nullptr && ocl::useOpenCL()) {
            size_t bytes = CV_ELEM_SIZE(type);
            for (int i = dims - 1; i >= 0; --i) {
                if (step != nullptr) {
                    step[i] = bytes;
                }
                bytes *= sizes[i];
            }
            if (UMatData* record = lend(ocl::OpenCLExecutionContext::getCurrent(), bytes)) {
                return record;
            }
        }
        return Mat::getStdAllocator()->allocate(dims, sizes, type, data, step, access, usage);
    }

    bool allocate(UMatData* record, AccessFlag /*access*/,
                  UMatUsageFlags /*usage*/) const override {
        return record != nullptr;
    }

    void deallocate(UMatData* record) const override {
        const std::unique_ptr<UMatData> owned(record);
        const std::lock_guard lock(mutex_);
        idleBytes_ += idle_.emplace_front(static_cast<Block*>(record->userdata))->bytes();
        trimTo(MAX_IDLE_BYTES);
    }

    /// Null if the driver had no memory to pin.
    UMatData* lend(const ocl::OpenCLExecutionContext& context, size_t bytes) const {
        std::unique_ptr<Block> block = take(context, bytes);
        if (!block) {
            return nullptr;
        }
        auto* record = new UMatData(this);
        record->data = record->origdata = block->data();
        record->size = bytes;
        record->userdata = block.release();
        return record;
    }

    void release() const {
        const std::lock_guard lock(mutex_);
        trimTo(0);
    }

private:
    std::unique_ptr<Block> take(const ocl::OpenCLExecutionContext& context, size_t bytes) const {
        const std::lock_guard lock(mutex_);
        const auto found = std::find_if(idle_.begin(), idle_.end(), [&](const auto& block) {
            return block->suits(context, bytes);
        });
        if (found == idle_.end()) {
            auto block = std::make_unique<Block>(context, bytes);
            return block->data() != nullptr ? std::move(block) : nullptr;
        }
        std::unique_ptr<Block> block = std::move(*found);
        idle_.erase(found);
        idleBytes_ -= block->bytes();
        return block;
    }

    void trimTo(size_t bytes) const {
        while (idleBytes_ > bytes) {
            idleBytes_ -= idle_.back()->bytes();
            idle_.pop_back();
        }
    }

    mutable std::mutex mutex_;
    mutable std::list<std::unique_ptr<Block>> idle_;  ///< Most recently freed first.
    mutable size_t idleBytes_ = 0;
};

PinnedAllocator& allocator() {
    // This is never destroyed, because a static Mat may outlive it, and the driver may be gone by
    // then.
    static auto* const instance = new PinnedAllocator();
    return *instance;
}

}  // namespace

Mat pinnedMat(const ocl::OpenCLExecutionContext& context, Size size, int type) {
    UMatData* record = allocator().lend(
        context, static_cast<size_t>(size.width) * size.height * CV_ELEM_SIZE(type));
    if (record == nullptr) {
        return {size, type};
    }
    Mat pixels(size, type, record->data);
    pixels.u = record;
    pixels.addref();
    return pixels;
}

void releasePinnedBlocks() {
    allocator().release();
}

}  // namespace device

MatAllocator* pinnedAllocator() {
    return &device::allocator();
}

}  // namespace cv::oclfilters
