#include "large.hpp"

#include <sys/resource.h>

#include <array>
#include <thread>

#include <opencv2/oclfilters.hpp>

#include "timing.hpp"

namespace cv::oclfilters::perf {
namespace {

const Size FRAME(3840, 2160);
constexpr int FRAMES = 200;
constexpr int IN_FLIGHT = 4;

Pipeline wideBlur() {
    return Pipeline::parse("gaussian(in, 10)");
}

/// `run` makes this many calls, and waits for them.
void timeRuns(benchmark::State& state, int calls, const std::function<void()>& run) {
    while (state.KeepRunning()) {
        // The first run builds programs and pins memory.
        run();
        std::array<double, 3> times{};
        for (double& seconds : times) {
            TickMeter meter;
            meter.start();
            run();
            meter.stop();
            seconds = meter.getTimeSec() / calls;
        }
        std::sort(times.begin(), times.end());
        state.SetIterationTime(times[1]);
    }
}

void timeTiles(benchmark::State& state, Size size) {
    const Mat& noise = randomImage({size.width, 1}, CV_8UC3);
    Mat image(size, CV_8UC3);
    Mat result(size, CV_8UC3);
    parallel_for_(Range(0, size.height), [&](const Range& rows) {
        repeat(noise, rows.size(), 1, image.rowRange(rows));
        result.rowRange(rows) = 0;
    });
    timeRuns(state, 1, [&, pipeline = wideBlur()] { applyTiled(pipeline, image, result); });
}

/// The peak is the whole process's, so run this one alone.
void timeStream(benchmark::State& state, Size size) {
    const Mat& noise = randomImage({size.width, 1}, CV_8UC3);
    TileOptions options;
    options.backend = BACKEND_CPU;
    timeRuns(state, 1, [&] {
        applyToRows(
            wideBlur(), size, CV_8UC3, [&](int, Mat& rows) { repeat(noise, rows.rows, 1, rows); },
            [](int, const Mat& rows) { benchmark::DoNotOptimize(rows.data); }, options);
    });
    rusage usage{};
    getrusage(RUSAGE_SELF, &usage);
    state.SetLabel(format("peak memory %ld MB", usage.ru_maxrss / 1000));
}

Mat frameIn(MatAllocator* allocator) {
    Mat frame;
    frame.allocator = allocator;
    randomImage(FRAME, CV_8UC3).copyTo(frame);
    return frame;
}

void timeFrames(benchmark::State& state, MatAllocator* allocator) {
    std::array<Mat, IN_FLIGHT> frames;
    std::generate(frames.begin(), frames.end(), [&] { return frameIn(allocator); });
    FrameQueue queue(wideBlur(), IN_FLIGHT);
    timeRuns(state, FRAMES, [&] {
        for (int i = 0; i < FRAMES; ++i) {
            if (queue.full()) {
                queue.pop();
            }
            Mat frame = frames[i % IN_FLIGHT];
            queue.push(frame);
        }
        while (!queue.empty()) {
            queue.pop();
        }
    });
}

/// One thread only uploads and another only downloads, each on its own queue.
void timeTransfersOnly(benchmark::State& state) {
    const auto& context = ocl::OpenCLExecutionContext::getCurrent();
    const std::array queues{context.cloneWithNewQueue(), context.cloneWithNewQueue()};
    std::array hosts{frameIn(pinnedAllocator()), frameIn(pinnedAllocator())};
    std::array<UMat, 2> devices;
    hosts[0].copyTo(devices[0]);
    hosts[1].copyTo(devices[1]);
    const auto transfer = [&](int side) {
        const ocl::OpenCLExecutionContextScope scope(queues[side]);
        for (int i = 0; i < FRAMES; ++i) {
            side == 0 ? hosts[0].copyTo(devices[0]) : devices[1].copyTo(hosts[1]);
        }
    };
    timeRuns(state, FRAMES, [&] {
        std::thread uploads(transfer, 0);
        transfer(1);
        uploads.join();
    });
}

}  // namespace

void addLargeImageBenchmarks() {
    const std::string job = "large_sigma10_8UC3";
    add(job, {33200, 33200}, "streamed", [](benchmark::State& state) {
        timeStream(state, {33200, 33200});
    });
    if (!ocl::useOpenCL()) {
        return;
    }
    for (const Size size : {Size(10362, 10362), Size(18428, 18428), Size(32768, 32768)}) {
        add(job, size, "tiled", [=](benchmark::State& state) { timeTiles(state, size); });
    }
    add(job, FRAME, "frames_pinned",
        [](benchmark::State& state) { timeFrames(state, pinnedAllocator()); });
    add(job, FRAME, "frames_transfers_only", timeTransfersOnly);
    add(job, FRAME, "frames_pageable", [](benchmark::State& state) { timeFrames(state, nullptr); });
}

}  // namespace cv::oclfilters::perf
