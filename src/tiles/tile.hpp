#pragma once

#include <functional>
#include <future>
#include <memory>
#include <vector>

#include "run/job.hpp"

namespace cv::oclfilters {

/// The results of one frame, left on the device for the next. They are on the host as well, for a
/// next frame that runs elsewhere.
struct Handover {
    std::promise<void> promise;
    std::shared_future<void> done = promise.get_future();  ///< It throws if the frame failed.
    void* context = nullptr;    ///< The buffers' cl_context, or null if the CPU ran the frame.
    std::vector<UMat> buffers;  ///< One for each result.
};

/// How a frame is linked to its neighbours.
struct Feedback {
    static constexpr int NOT_FED = -1;

    std::shared_ptr<Handover> from;
    std::shared_ptr<Handover> to;
    std::vector<int> resultOfInput;

    [[nodiscard]] int resultFor(int input) const { return from ? resultOfInput[input] : NOT_FED; }
};

/// A part of a job, to compute from host memory into host memory.
struct Tile {
    const Job* job;
    Sources<Mat> sources;
    Targets<Mat> targets;
    int64_t ticket = 0;  ///< `ticket` and `share` are only handed back to the submitter.
    double share = 0;
    Feedback feedback{};
    std::shared_ptr<void> token{};     ///< Dropped once no lane will work on the tile again.
    std::function<void()> whenDone{};  ///< Called on the lane, once the targets are complete.
};

}  // namespace cv::oclfilters
