#include <opencv2/imgproc.hpp>
#include <opencv2/oclfilters.hpp>

#include "jobs.hpp"
#include "timing.hpp"

namespace cv::oclfilters::perf {
namespace {

Job converting(const char* name, int code, int type = CV_8UC3) {
    Job job{nameOf(format("cvtColor_%s", name), type), type,
            [=](auto& src, auto&, auto& dst) { oclfilters::cvtColor(src, dst, code); },
            [=](auto& src, auto&, auto& dst) { cv::cvtColor(src, dst, code); }};
    if (CV_MAT_DEPTH(type) == CV_32F) {
        job.image = [=](Size size, int /*type*/) { return Mat(randomImage(size, type) / 256); };
    }
    return job;
}

Job decoding(const char* name, int code, int type) {
    Job job = converting(name, code, type);
    job.image = [=](Size size, int /*type*/) {
        return randomImage({size.width, type == CV_8UC1 ? size.height * 3 / 2 : size.height}, type);
    };
    job.needsEvenSizes = true;
    return job;
}

Job lookingUp(int type) {
    const auto table = [](InputOutputArray spare) -> InputArray {
        if (spare.empty()) {
            Mat entries(1, 256, CV_8U);
            RNG(1).fill(entries, RNG::UNIFORM, 0, 256);
            entries.copyTo(spare);
        }
        return spare;
    };
    return {nameOf("LUT", type), type,
            [=](auto& src, auto& spare, auto& dst) { oclfilters::LUT(src, table(spare), dst); },
            [=](auto& src, auto& spare, auto& dst) { cv::LUT(src, table(spare), dst); }};
}

}  // namespace

std::vector<Job> colourJobs() {
    return {converting("BGR2RGB", COLOR_BGR2RGB),
            converting("BGR2BGRA", COLOR_BGR2BGRA),
            converting("GRAY2BGR", COLOR_GRAY2BGR, CV_8UC1),
            converting("BGR2HSV", COLOR_BGR2HSV),
            converting("HSV2BGR", COLOR_HSV2BGR),
            converting("BGR2HLS", COLOR_BGR2HLS),
            converting("HLS2BGR", COLOR_HLS2BGR),
            converting("BGR2Lab", COLOR_BGR2Lab),
            converting("Lab2BGR", COLOR_Lab2BGR),
            converting("BGR2YCrCb", COLOR_BGR2YCrCb),
            converting("YCrCb2BGR", COLOR_YCrCb2BGR),
            converting("BGR2XYZ", COLOR_BGR2XYZ, CV_16UC3),
            converting("BGR2HSV", COLOR_BGR2HSV, CV_32FC3),
            converting("BGR2Lab", COLOR_BGR2Lab, CV_32FC3),
            decoding("NV12", COLOR_YUV2BGR_NV12, CV_8UC1),
            decoding("I420", COLOR_YUV2BGR_I420, CV_8UC1),
            decoding("YUY2", COLOR_YUV2BGR_YUY2, CV_8UC2),
            lookingUp(CV_8UC3)};
}

}  // namespace cv::oclfilters::perf
