// record_programs intel|amd FOLDER saves the benchmarks' programs as that maker's GPU would get
// them, for scripts/check-spills. Any OpenCL device can stand in.

#include <iostream>

#include <opencv2/oclfilters.hpp>

#include "../samples/jobs.hpp"
#include "../test/support/driver.hpp"
#include "../test/support/program_record.hpp"
#include "jobs.hpp"

namespace cv::oclfilters {
namespace {

test::Pretence gpuOf(const std::string& maker) {
    const bool isIntel = maker == "intel";
    test::Pretence gpu{isIntel ? 512U : 256U};
    gpu.localBytes = 64 << 10;
    gpu.bufferBytes = 1 << 30;
    gpu.dividesExactly = !isIntel;
    gpu.vendor = isIntel ? "Intel(R) Corporation" : "Advanced Micro Devices, Inc.";
    return gpu;
}

UMat blank(Size size, int type) {
    UMat image;
    Mat(Mat::zeros(size, type)).copyTo(image);
    return image;
}

void buildAll() {
    const Size size(1920, 1080);
    for (const perf::Job& job : perf::jobs()) {
        UMat src = blank(size, job.type);
        if (job.image) {
            job.image(size, job.type).copyTo(src);
        }
        UMat spare;
        UMat dst;
        job.ours(src, spare, dst);
    }
    for (const auto& [text, inputs] : std::vector<std::pair<const char*, std::vector<UMat>>>{
             {jobs::SCANNER, {blank(size, CV_8UC3)}},
             {jobs::VIDEO,
              {blank(size, CV_8UC1), blank(size / 2, CV_8UC2), blank({1280, 720}, CV_32FC1)}},
             {jobs::EDITOR, {blank(size, CV_16UC3), blank({65536, 1}, CV_16UC1)}},
             {jobs::MICROSCOPY, {blank(size, CV_16UC3), blank(size, CV_16UC3)}}}) {
        std::vector<UMat> results;
        Pipeline::parse(text).apply(inputs, results);
    }
    finish();
}

}  // namespace
}  // namespace cv::oclfilters

int main(int argc, char** argv) {
    using namespace cv::oclfilters;
    if (argc != 3 || !cv::ocl::useOpenCL()) {
        std::cerr << "usage, with an OpenCL device: record_programs intel|amd FOLDER\n";
        return 2;
    }
    setStrict(true);
    const test::PlainDevice device(gpuOf(argv[1]));
    cv::UMat gray;
    toGray(blank({16, 16}, CV_8UC3), gray);
    // That call has had the device vetted. No further result matters, so no kernel need run.
    clEnqueueNDRangeKernel_pfn = [](auto...) { return CL_SUCCESS; };
    test::recordProgramsIn(argv[2]);
    buildAll();
}
