#include <chrono>
#include <deque>
#include <future>
#include <list>
#include <optional>

#include "core/unless_forked.hpp"
#include "ocl/pinned.hpp"
#include "opencv2/oclfilters/tiles.hpp"
#include "pipeline/bound.hpp"
#include "run/placement.hpp"
#include "tiles/lanes.hpp"

namespace cv::oclfilters {
namespace {

struct Frame {
    Job job;
    std::vector<Mat> images;
    std::vector<Mat> results;
    std::optional<FinishedTile> finished{};
};

/// Makes a thread wait, as it ends, for the frames that it pushed. A static FrameQueue would wait
/// too late: by then `exit` has destroyed the driver's compiler, which a lane may still be running.
class PushedFrames {
public:
    ~PushedFrames() {
        for (const std::future<void>& end : ends_) {
            end.wait();
        }
    }

    /// The frame counts as ended once the returned token is dropped.
    static std::shared_ptr<void> add() {
        thread_local const UnlessForked<PushedFrames> pushed;
        pushed->ends_.remove_if([](const std::future<void>& end) {
            return end.wait_for(std::chrono::seconds(0)) == std::future_status::ready;
        });
        auto token = std::make_shared<std::promise<void>>();
        pushed->ends_.push_back(token->get_future());
        return token;
    }

private:
    std::list<std::future<void>> ends_;
};

}  // namespace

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

    void set(const String& parameter, double value) { pipeline_.set(parameter, value); }

    void feedBack(int result, int input) {
        const Arguments arguments("FrameQueue::feedBack");
        if (result < 0 || result >= pipeline_.resultCount()) {
            arguments.refuse(
                format("result is %d; use 0 to %d", result, pipeline_.resultCount() - 1));
        }
        if (input < 0 || input >= pipeline_.inputCount()) {
            arguments.refuse(format("input is %d; use 0 to %d", input, pipeline_.inputCount() - 1));
        }
        resultOfInput_.resize(pipeline_.inputCount(), Feedback::NOT_FED);
        resultOfInput_[input] = result;
    }

    void push(std::vector<Mat> images) {
        const Arguments arguments("FrameQueue::push");
        if (full()) {
            arguments.refuse(format("%zu frames are in flight; pop one first", capacity_));
        }
        const Feedback feedback = fillInFedInputs(arguments, images);
        std::vector<Input> inputs = images.size() == 1 ? arguments.images("frame", images.front())
                                                       : arguments.images("frame", images);
        BoundPipeline bound =
            BoundPipeline::of(arguments, pipeline_, inputs, ddepth_, backendOf(devices_));
        Placement placement =
            Placement::of(arguments, std::move(bound.sequence), inputs,
                          borderType_ | bound.borderFlags | (feedback.to ? BORDER_ISOLATED : 0));

        Tile tile{nullptr, {}, {}, popped_ + static_cast<int64_t>(frames_.size()), 0, feedback};
        for (int i = 0; i < placement.job.inputCount(); ++i) {
            Source<Mat>& source = tile.sources.emplace_back(placement.hostSource(i, images[i]));
            // Memory that no Mat owns may be gone once this returns.
            if (images[i].u == nullptr) {
                source.pixels = source.pixels.clone();
            }
        }
        std::vector<Mat> results;
        for (int i = 0; i < placement.job.resultCount(); ++i) {
            const Size size = placement.results[i].size();
            const int type = placement.job.result(i).type;
            results.push_back(devices_.empty() ? Mat(size, type)
                                               : device::pinnedMat(devices_.front(), size, type));
            tile.targets.push_back({results.back(), placement.origin});
        }
        tile.token = PushedFrames::add();
        tile.job =
            &frames_.emplace_back(Frame{std::move(placement.job), std::move(images), results}).job;
        lanes_.submit(std::move(tile));
        if (feedback.to) {
            lastHandover_ = feedback.to;
            lastResults_ = std::move(results);
        }
    }

    std::vector<Mat> pop() {
        if (empty()) {
            Arguments("FrameQueue::pop").refuse("no frame is in flight; push one first");
        }
        while (!frames_.front().finished) {
            FinishedTile tile = lanes_.next();
            frames_[tile.ticket - popped_].finished = std::move(tile);
        }
        Frame frame = std::move(frames_.front());
        frames_.pop_front();
        ++popped_;
        lanes_.publish(*frame.finished);
        return std::move(frame.results);
    }

    [[nodiscard]] int resultCount() const { return pipeline_.resultCount(); }

private:
    /// Puts the last frame's results in the place of the fed inputs that the caller left out.
    Feedback fillInFedInputs(const Arguments& arguments, std::vector<Mat>& images) const {
        if (resultOfInput_.empty()) {
            return {};
        }
        Feedback feedback{nullptr, std::make_shared<Handover>(), resultOfInput_};
        images.resize(resultOfInput_.size());
        for (size_t i = 0; i < images.size(); ++i) {
            int& result = feedback.resultOfInput[i];
            if (result == Feedback::NOT_FED || !images[i].empty()) {
                result = Feedback::NOT_FED;
            } else if (lastHandover_) {
                images[i] = lastResults_[result];
                feedback.from = lastHandover_;
            } else {
                arguments.refuse(
                    format("input %zu is fed back, but no frame came before; pass its first value "
                           "with this one",
                           i));
            }
        }
        return feedback;
    }

    Pipeline pipeline_;
    size_t capacity_;
    int ddepth_;
    int borderType_;
    Devices devices_;
    std::vector<int> resultOfInput_;  ///< Empty while nothing is fed back.
    std::shared_ptr<Handover> lastHandover_;
    std::vector<Mat> lastResults_;
    std::deque<Frame> frames_;
    int64_t popped_ = 0;
    Lanes lanes_;  ///< This comes last, so that the lanes stop before the frames are freed.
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

void FrameQueue::set(const String& parameter, double value) {
    impl_->set(parameter, value);
}

void FrameQueue::feedBack(int result, int input) {
    impl_->feedBack(result, input);
}

void FrameQueue::push(Mat& frame) {
    impl_->push({frame});
    frame.release();
}

void FrameQueue::push(std::vector<Mat>& inputs) {
    impl_->push(inputs);
    for (Mat& input : inputs) {
        input.release();
    }
}

Mat FrameQueue::pop() {
    if (impl_->resultCount() > 1) {
        Arguments("FrameQueue::pop")
            .refuse(format("there are %d results; call popAll", impl_->resultCount()));
    }
    return impl_->pop().front();
}

std::vector<Mat> FrameQueue::popAll() {
    return impl_->pop();
}

bool FrameQueue::empty() const {
    return impl_->empty();
}

bool FrameQueue::full() const {
    return impl_->full();
}

}  // namespace cv::oclfilters
