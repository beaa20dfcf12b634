#include <array>

#include <opencv2/core/ocl.hpp>
#include <opencv2/oclfilters.hpp>

#include "jobs.hpp"
#include "large.hpp"
#include "npp.hpp"
#include "overhead.hpp"
#include "ratio_table.hpp"
#include "timing.hpp"

namespace cv::oclfilters::perf {
namespace {

/// Where a job's pixels lie.
enum class Placement {
    WHOLE,
    ODD_WIDTH,  ///< One column fewer, so each row is aligned differently.
    REGION      ///< Input and output start one pixel into their parents.
};

template <class Image>
void timeJob(benchmark::State& state, const Call& call, const Mat& image, Placement placement) {
    std::array<Image, ROTATION> sources;
    std::array<Image, ROTATION> outputs;
    Image spare;
    for (int slot = 0; slot < ROTATION; ++slot) {
        image.colRange(placement == Placement::ODD_WIDTH ? 1 : 0, image.cols).copyTo(sources[slot]);
        if (placement == Placement::REGION) {
            sources[slot] = sources[slot](Rect(1, 1, image.cols - 2, image.rows - 2));
            call(sources[slot], spare, outputs[slot]);
            const Size size = outputs[slot].size();
            outputs[slot] = Image(size + Size(2, 2), outputs[slot].type())(Rect({1, 1}, size));
        }
    }
    timeCalls(
        state, [&](int slot) { call(sources[slot], spare, outputs[slot]); },
        [] {
            if constexpr (std::is_same_v<Image, UMat>) {
                ocl::finish();
            }
        });
    finish();
}

template <class Image>
void addContenders(const Job& job, Size size, const std::string& kind) {
    const auto addOne = [&](const char* suffix, const Call& call, Placement placement) {
        add(job.name, size, kind + suffix, [=](benchmark::State& state) {
            timeJob<Image>(state, call,
                           job.image ? job.image(size, job.type) : randomImage(size, job.type),
                           placement);
        });
    };
    addOne("", job.ours, Placement::WHOLE);
    if (!job.needsEvenSizes) {
        addOne("_odd_width", job.ours, Placement::ODD_WIDTH);
        addOne("_region", job.ours, Placement::REGION);
    }
    if (job.imgproc && (job.imgprocUsesDevice || std::is_same_v<Image, Mat>)) {
        addOne("_imgproc", job.imgproc, Placement::WHOLE);
    }
    addOne(
        "_copy", [](auto& src, auto&, auto& dst) { src.copyTo(dst); }, Placement::WHOLE);
}

void addJob(const Job& job, Size size) {
    addContenders<Mat>(job, size, "mat");
    if (ocl::useOpenCL()) {
        addContenders<UMat>(job, size, "umat");
    }
#ifdef HAVE_NPP
    if (job.npp.kind != NppJob::NONE && hasCudaDevice()) {
        add(job.name, size, "umat_npp",
            [=](benchmark::State& state) { timeNpp(state, job.npp, randomImage(size, job.type)); });
    }
#endif
}

void addBenchmarks() {
    setStrict(true);
    benchmark::AddCustomContext("OpenCV", format("%s, %d threads", CV_VERSION, getNumThreads()));
    benchmark::AddCustomContext("OpenCL device",
                                ocl::useOpenCL() ? ocl::Device::getDefault().name() : "none");
    for (const Size size : {Size(1920, 1080), Size(3840, 2160), Size(7680, 4320)}) {
        for (const Job& job : jobs()) {
            addJob(job, size);
        }
    }
    addWholeJobs();
    addLargeImageBenchmarks();
    if (ocl::useOpenCL()) {
        // imgproc's temporaries cost it about 100 us each without the pool, which is off by
        // default.
        ocl::getOpenCLAllocator()->getBufferPoolController()->setMaxReservedSize(size_t{4} << 30);
        addOverheadBenchmarks();
    }
}

}  // namespace
}  // namespace cv::oclfilters::perf

int main(int argc, char** argv) {
    benchmark::Initialize(&argc, argv);
    if (benchmark::ReportUnrecognizedArguments(argc, argv)) {
        return 2;
    }
    cv::oclfilters::perf::addBenchmarks();
    cv::oclfilters::perf::RatioTable table;
    benchmark::RunSpecifiedBenchmarks(&table);
    benchmark::Shutdown();
}
