#include "timing.hpp"

#include <algorithm>
#include <vector>

namespace cv::oclfilters::perf {

const Mat& randomImage(Size size, int type) {
    static Mat image;
    if (image.size() != size || image.type() != type) {
        image.create(size, type);
        RNG(1).fill(image, RNG::UNIFORM, 0, image.depth() == CV_16U ? 65536 : 256);
    }
    return image;
}

void timeCalls(benchmark::State& state, const std::function<void(int)>& call,
               const std::function<void()>& wait) {
    constexpr int MAX_CALLS = 16;
    constexpr int BATCHES = 5;
    constexpr double BATCH_SECONDS = 0.1;
    constexpr double SLOW_SECONDS = 1;

    const auto secondsPerCall = [&](int calls) {
        TickMeter meter;
        meter.start();
        for (int i = 0; i < calls; ++i) {
            call(i % ROTATION);
        }
        wait();
        meter.stop();
        return meter.getTimeSec() / calls;
    };
    while (state.KeepRunning()) {
        // The first call builds programs and allocates its output.
        secondsPerCall(1);
        const double estimate = secondsPerCall(1);
        std::vector<double> times{estimate};
        if (estimate < SLOW_SECONDS) {
            const int calls = std::clamp(static_cast<int>(BATCH_SECONDS / estimate), 1, MAX_CALLS);
            secondsPerCall(calls);
            times.resize(BATCHES);
            std::generate(times.begin(), times.end(), [&] { return secondsPerCall(calls); });
            std::sort(times.begin(), times.end());
        }
        state.SetIterationTime(times[times.size() / 2]);
    }
}

void add(const std::string& job, Size size, const std::string& contender,
         const std::function<void(benchmark::State&)>& body) {
    const std::string name =
        format("%s/%dx%d/%s", job.c_str(), size.width, size.height, contender.c_str());
    benchmark::RegisterBenchmark(name.c_str(), body)
        ->UseManualTime()
        ->Iterations(1)
        ->Unit(benchmark::kMicrosecond);
}

}  // namespace cv::oclfilters::perf
