// The jobs of docs/jobs.md, which have several inputs and results.

#include <opencv2/core/ocl.hpp>

#include "../samples/jobs.hpp"
#include "../samples/scenes.hpp"
#include "stock_jobs.hpp"
#include "timing.hpp"

namespace cv::oclfilters::perf {
namespace {

struct WholeJob {
    std::string name;
    Size size;
    Pipeline pipeline;
    std::function<std::vector<Mat>(Size)> scene;

    /// Drawing a scene takes longer than timing it, so the contenders of one job share theirs.
    [[nodiscard]] const std::vector<Mat>& inputs() const {
        static std::pair<std::string, Size> drawn;
        static std::vector<Mat> images;
        if (drawn != std::pair(name, size)) {
            images = scene(size);
            images.resize(pipeline.inputCount());
            drawn = {name, size};
        }
        return images;
    }
};

template <class Image>
void waitFor() {
    if constexpr (std::is_same_v<Image, UMat>) {
        ocl::finish();
    }
}

template <class Image, class Call>
void time(benchmark::State& state, const WholeJob& job, Call call) {
    std::array<std::vector<Image>, ROTATION> inputs;
    std::array<std::vector<Image>, ROTATION> results;
    for (int slot = 0; slot < ROTATION; ++slot) {
        for (const Mat& image : job.inputs()) {
            image.copyTo(inputs[slot].emplace_back());
        }
        job.pipeline.apply(inputs[slot], results[slot]);
    }
    timeCalls(
        state, [&](int slot) { call(inputs[slot], results[slot]); }, waitFor<Image>);
    finish();
}

/// A copy that moves as many bytes as the job must read and write.
template <class Image>
void timeFloor(benchmark::State& state, const WholeJob& job) {
    constexpr int ROW_BYTES = 4096;
    std::vector<Mat> images;
    job.pipeline.apply(job.inputs(), images);
    images.insert(images.end(), job.inputs().begin(), job.inputs().end());
    size_t bytes = 0;
    for (const Mat& image : images) {
        bytes += image.total() * image.elemSize();
    }
    std::array<std::array<Image, 2>, ROTATION> pairs;
    for (auto& pair : pairs) {
        Mat(static_cast<int>(bytes / 2 / ROW_BYTES), ROW_BYTES, CV_8U, 1).copyTo(pair[0]);
        pair[0].copyTo(pair[1]);
    }
    timeCalls(
        state, [&](int slot) { pairs[slot][0].copyTo(pairs[slot][1]); }, waitFor<Image>);
}

template <class Image, template <class> class Stock>
void addContenders(const WholeJob& job, const std::string& kind) {
    const auto ours = [=](const auto& inputs, auto& results) {
        job.pipeline.apply(inputs, results);
    };
    add(job.name, job.size, kind, [=](benchmark::State& state) { time<Image>(state, job, ours); });
    add(job.name, job.size, kind + "_imgproc",
        [=](benchmark::State& state) { time<Image>(state, job, Stock<Image>()); });
    add(job.name, job.size, kind + "_copy",
        [=](benchmark::State& state) { timeFloor<Image>(state, job); });
    for (const int threads : {1, 8}) {
        if (std::is_same_v<Image, Mat> && getNumberOfCPUs() >= 8) {
            add(job.name, job.size, format("threads_%d", threads), [=](benchmark::State& state) {
                const int usual = getNumThreads();
                setNumThreads(threads);
                time<Image>(state, job, ours);
                setNumThreads(usual);
            });
        }
    }
}

template <template <class> class Stock>
void addJob(const WholeJob& job) {
    addContenders<Mat, Stock>(job, "mat");
    if (ocl::useOpenCL()) {
        addContenders<UMat, Stock>(job, "umat");
    }
}

}  // namespace

void addWholeJobs() {
    const Size uhd(3840, 2160);
    const auto frame = [](Size size) { return scenes::frame(size); };
    std::vector<Expr> planes = Expr::parseAll(::jobs::VIDEO);
    planes.resize(3);
    addJob<stock::NetworkInput>({"job_network_input", uhd, Pipeline(planes), frame});
    addJob<stock::Video>({"job_video", uhd, Pipeline::parse(::jobs::VIDEO), frame});
    addJob<stock::Editor>(
        {"job_editor", {6000, 4000}, Pipeline::parse(::jobs::EDITOR), scenes::photo});
    for (const Size size : {uhd, uhd * 2}) {
        addJob<stock::Scanner>(
            {"job_scanner", size, Pipeline::parse(::jobs::SCANNER), scenes::page});
        addJob<stock::Microscopy>(
            {"job_microscopy", size, Pipeline::parse(::jobs::MICROSCOPY), scenes::slide});
    }
}

}  // namespace cv::oclfilters::perf
