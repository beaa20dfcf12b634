#include "jobs.hpp"

#include <opencv2/imgproc.hpp>
#include <opencv2/oclfilters.hpp>

namespace cv::oclfilters::perf {
namespace {

Mat_<float> sharpeningKernel() {
    return Mat_<float>(Matx33f(-1, -1, -1, -1, 9, -1, -1, -1, -1));
}

Job gray() {
    return {"gray_8UC3",
            CV_8UC3,
            [](auto& src, auto&, auto& dst) { toGray(src, dst); },
            [](auto& src, auto&, auto& dst) { cvtColor(src, dst, COLOR_BGR2GRAY); },
            {NppJob::GRAY, {}}};
}

Job correlation(const std::string& name, const Mat_<float>& kernel) {
    return {nameOf(name, CV_8UC3),
            CV_8UC3,
            [=](auto& src, auto&, auto& dst) { oclfilters::filter2D(src, dst, -1, kernel); },
            [=](auto& src, auto&, auto& dst) {
                cv::filter2D(src, dst, -1, kernel, {-1, -1}, 0, STOCK_BORDER);
            },
            {NppJob::FILTER, kernel}};
}

Job sharpening() {
    Job job = correlation("sharpen", sharpeningKernel());
    job.ours = [](auto& src, auto&, auto& dst) { sharpen(src, dst); };
    return job;
}

/// The peers get the size that imgproc takes from sigma. Given Size() it would not use the device.
Job gaussian(int type, double sigma) {
    const int side = cvRound(sigma * (CV_MAT_DEPTH(type) == CV_8U ? 6 : 8) + 1) | 1;
    const Mat_<float> weights = getGaussianKernel(side, sigma, CV_32F);
    return {nameOf(format("gaussian_sigma%g", sigma), type),
            type,
            [=](auto& src, auto&, auto& dst) { oclfilters::GaussianBlur(src, dst, {}, sigma); },
            [=](auto& src, auto&, auto& dst) {
                // On 16 bits only sepFilter2D stays on the device.
                if (src.depth() == CV_16U && src.isUMat()) {
                    cv::sepFilter2D(src, dst, -1, weights, weights, {-1, -1}, 0, STOCK_BORDER);
                } else {
                    cv::GaussianBlur(src, dst, {side, side}, sigma, sigma, STOCK_BORDER);
                }
            },
            {NppJob::SEPARABLE, weights},
            // Past this its kernel does not build, and the CPU takes half a minute for 8K.
            sigma <= 100};
}

Job gaussianOf61Taps() {
    Job job = gaussian(CV_8UC3, 10);
    job.name = "gaussian_61taps_8UC3";
    job.ours = [](auto& src, auto&, auto& dst) {
        oclfilters::GaussianBlur(src, dst, {61, 61}, 10);
    };
    return job;
}

Mat_<float> denseKernel(int side) {
    Mat_<float> kernel(side, side);
    RNG(1).fill(kernel, RNG::UNIFORM, 0, 2.0 / (side * side));
    return kernel;
}

}  // namespace

std::string nameOf(const std::string& filter, int type) {
    return filter + "_" + typeToString(type).substr(3);
}

Job grayAndSharpen() {
    const Mat_<float> kernel = sharpeningKernel();
    return {"gray_sharpen_8UC4",
            CV_8UC4,
            [=](auto& src, auto&, auto& dst) { grayFilter2D(src, dst, -1, kernel); },
            [=](auto& src, auto& gray, auto& dst) {
                cvtColor(src, gray, COLOR_BGRA2GRAY);
                cv::filter2D(gray, dst, -1, kernel, {-1, -1}, 0, STOCK_BORDER);
            },
            {NppJob::GRAY_FILTER, kernel}};
}

std::vector<Job> jobs() {
    std::vector<Job> all{gray(),
                         sharpening(),
                         correlation("filter2D_3x3", denseKernel(3)),
                         correlation("filter2D_15x15", denseKernel(15)),
                         correlation("filter2D_63x63", denseKernel(63)),
                         correlation("filter2D_diagonal63", Mat::eye(63, 63, CV_32F) / 63),
                         gaussianOf61Taps()};
    for (const double sigma :
         {0.5, 1.0, 1.5, 2.0, 2.5, 3.0, 3.2, 4.0, 5.0, 7.0, 10.0, 20.0, 50.0, 100.0, 200.0}) {
        all.push_back(gaussian(CV_8UC3, sigma));
    }
    all.insert(all.end(), {grayAndSharpen(), gaussian(CV_8UC4, 10), gaussian(CV_16UC3, 10),
                           gaussian(CV_16UC3, 50), gaussian(CV_32FC1, 10), gaussian(CV_32FC1, 50)});
    for (const std::vector<Job>& family :
         {familyJobs(), resizeJobs(), colourJobs(), warpJobs(), toneJobs(), pipelineJobs()}) {
        all.insert(all.end(), family.begin(), family.end());
    }
    return all;
}

}  // namespace cv::oclfilters::perf
