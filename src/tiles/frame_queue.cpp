#include <deque>
#include <optional>

#include "ocl/pinned.hpp"
#include "opencv2/oclfilters/tiles.hpp"
#include "pipeline/bound.hpp"
#include "run/placement.hpp"
#include "tiles/lanes.hpp"

namespace cv::oclfilters {

/// Each frame is one tile.
class FrameQueue::Impl {
public:
    Impl(Pipeline pipeline, int capacity, int ddepth, int borderType, const Devices& devices)
        : pipeline_(std::move(pipeline)),
          capacity_(capacity),
          ddepth_(ddepth),
          borderType_(borderType),
          devices_(devices),
          lanes_("FrameQueue", devices, capacity) {}

    [[nodiscard]] bool empty() const { return frames_.empty(); }
    [[nodiscard]] bool full() const { return frames_.size() == capacity_; }

    void push(Mat& image) {
        const Arguments arguments("FrameQueue::push");
        if (full()) {
            arguments.refuse(format("%zu frames are in flight; pop one first", capacity_));
        }
        std::vector<Input> inputs{arguments.image("frame", image)};
        auto bound = BoundPipeline::of(arguments, pipeline_, inputs, ddepth_);
        const Placement placement =
            Placement::of(arguments, inputs, bound.operation.reach(), borderType_);
        Source<Mat> source = placement.hostSource(image);
        // Memory that no Mat owns may be gone once this returns.
        if (image.u == nullptr) {
            source.pixels = source.pixels.clone();
        }
        const int type = bound.operation.outputType();
        const Mat result = devices_.empty()
                               ? Mat(image.size(), type)
                               : device::pinnedMat(devices_.front(), image.size(), type);
        const Frame& frame = frames_.emplace_back(Frame{std::move(bound.operation), image, result});
        lanes_.submit({&frame.operation,
                       {source},
                       {result, placement.area.tl()},
                       popped_ + static_cast<int64_t>(frames_.size()) - 1});
        image.release();
    }

    Mat pop() {
        if (empty()) {
            Arguments("FrameQueue::pop").refuse("no frame is in flight; push one first");
        }
        while (!frames_.front().finished) {
            FinishedTile tile = lanes_.next();
            frames_[tile.ticket - popped_].finished = std::move(tile);
        }
        const Frame frame = std::move(frames_.front());
        frames_.pop_front();
        ++popped_;
        lanes_.publish(*frame.finished);
        return frame.result;
    }

private:
    struct Frame {
        Sequence operation;
        Mat image;
        Mat result;
        std::optional<FinishedTile> finished{};
    };

    Pipeline pipeline_;
    size_t capacity_;
    int ddepth_;
    int borderType_;
    Devices devices_;
    std::deque<Frame> frames_;
    int64_t popped_ = 0;
    Lanes lanes_;  ///< Last, so that it stops before the frames are freed.
};

FrameQueue::FrameQueue(const Pipeline& pipeline, int capacity, int ddepth, int borderType,
                       const std::vector<ocl::OpenCLExecutionContext>& devices) {
    constexpr int MAX_CAPACITY = 64;
    const Arguments arguments("FrameQueue");
    if (capacity < 1 || capacity > MAX_CAPACITY) {
        arguments.refuse(format("capacity is %d; use 1 to %d", capacity, MAX_CAPACITY));
    }
    arguments.checkBorder(borderType);
    impl_ = std::make_unique<Impl>(pipeline, capacity, ddepth, borderType,
                                   devicesToUse(arguments, BACKEND_OPENCL, devices));
}

FrameQueue::FrameQueue(FrameQueue&&) noexcept = default;
FrameQueue& FrameQueue::operator=(FrameQueue&&) noexcept = default;
FrameQueue::~FrameQueue() = default;

void FrameQueue::push(Mat& frame) {
    impl_->push(frame);
}

Mat FrameQueue::pop() {
    return impl_->pop();
}

bool FrameQueue::empty() const {
    return impl_->empty();
}

bool FrameQueue::full() const {
    return impl_->full();
}

}  // namespace cv::oclfilters
