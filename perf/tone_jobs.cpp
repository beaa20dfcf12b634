#include <opencv2/imgproc.hpp>
#include <opencv2/oclfilters.hpp>

#include "jobs.hpp"
#include "timing.hpp"

namespace cv::oclfilters::perf {
namespace {

Mat flat(Size size, int type) {
    return {size, type, Scalar::all(100)};
}

/// Like a photo, it has smooth shading, sharp outlines and a little grain.
Mat scene(Size size, int type) {
    RNG random(1);
    Mat image(size / 64, type);
    random.fill(image, RNG::UNIFORM, 40, 200);
    cv::resize(image, image, size, 0, 0, INTER_CUBIC);
    for (int i = 0; i < size.area() / 8000; ++i) {
        const Point centre(random.uniform(0, size.width), random.uniform(0, size.height));
        circle(image, centre, random.uniform(5, 60), Scalar::all(random.uniform(20, 230)), FILLED,
               LINE_AA);
    }
    cv::GaussianBlur(image, image, {}, 1);
    return image + randomImage(size, type) / 32;
}

Job on(const char* name, Mat (*image)(Size, int), Job job) {
    job.name.insert(job.name.rfind('_'), format("_%s", name));
    job.image = image;
    return job;
}

Job counting(int type) {
    const float end = CV_MAT_DEPTH(type) == CV_16U ? 65536 : 256;
    return {nameOf("histogram", type), type,
            [=](auto& src, auto&, auto& dst) { histogram(src, dst, 256, 0, end); },
            [=](auto& src, auto&, auto& dst) {
                if (src.isUMat()) {
                    calcHist(std::vector{src.getUMat()}, {0}, noArray(), dst, {256}, {0, end});
                } else {
                    calcHist(std::vector{src.getMat()}, {0}, noArray(), dst, {256}, {0, end});
                }
            }};
}

Job equalizing() {
    return {"equalizeHist_8UC1", CV_8UC1,
            [](auto& src, auto&, auto& dst) { oclfilters::equalizeHist(src, dst); },
            [](auto& src, auto&, auto& dst) { cv::equalizeHist(src, dst); }};
}

Job thresholding(const char* name, int flags, int type = CV_8UC1) {
    return {nameOf(name, type), type,
            [=](auto& src, auto&, auto& dst) { oclfilters::threshold(src, dst, 100, 255, flags); },
            [=](auto& src, auto&, auto& dst) { cv::threshold(src, dst, 100, 255, flags); }};
}

Job adapting(const char* name, int method, int side) {
    return {format("adaptiveThreshold_%s%d_8UC1", name, side), CV_8UC1,
            [=](auto& src, auto&, auto& dst) {
                oclfilters::adaptiveThreshold(src, dst, 255, method, THRESH_BINARY, side, 4);
            },
            [=](auto& src, auto&, auto& dst) {
                cv::adaptiveThreshold(src, dst, 255, method, THRESH_BINARY, side, 4);
            }};
}

Job equalizingCells(int type) {
    return {nameOf("clahe", type), type, [](auto& src, auto&, auto& dst) { clahe(src, dst, 2); },
            [stock = createCLAHE(2)](auto& src, auto&, auto& dst) { stock->apply(src, dst); }};
}

Job findingEdges() {
    return {"Canny_8UC1", CV_8UC1,
            [](auto& src, auto&, auto& dst) { oclfilters::Canny(src, dst, 50, 150); },
            [](auto& src, auto&, auto& dst) { cv::Canny(src, dst, 50, 150); }};
}

Job guiding(int radius, int type) {
    return {nameOf(format("guidedFilter%d", radius), type), type,
            [=](auto& src, auto&, auto& dst) { guidedFilter(src, src, dst, radius, 400); },
            nullptr};
}

Job measuring(const char* name, const char* formula, int type) {
    return {nameOf(name, type), type,
            [pipeline = Pipeline::parse(formula)](auto& src, auto&, auto& dst) {
                pipeline.apply(src, dst);
            },
            nullptr};
}

}  // namespace

std::vector<Job> toneJobs() {
    const char* const stretch =
        "low = percentile(in, 1);  255 * (in - low) / (percentile(in, 99) - low)";
    const char* const standardise = "128 + 50 * (in - meanOf(in)) / stdOf(in)";
    return {counting(CV_8UC1),
            on("flat", flat, counting(CV_8UC1)),
            counting(CV_16UC1),
            counting(CV_32FC1),
            equalizing(),
            thresholding("threshold", THRESH_BINARY),
            thresholding("threshold", THRESH_TOZERO, CV_32FC1),
            thresholding("otsu", THRESH_OTSU),
            thresholding("otsu", THRESH_OTSU, CV_16UC1),
            thresholding("triangle", THRESH_TRIANGLE),
            adapting("gaussian", ADAPTIVE_THRESH_GAUSSIAN_C, 51),
            adapting("mean", ADAPTIVE_THRESH_MEAN_C, 15),
            equalizingCells(CV_8UC1),
            on("scene", scene, equalizingCells(CV_8UC1)),
            equalizingCells(CV_16UC1),
            findingEdges(),
            on("scene", scene, findingEdges()),
            guiding(4, CV_8UC1),
            guiding(16, CV_8UC1),
            guiding(100, CV_8UC1),
            guiding(16, CV_8UC3),
            measuring("stretch", stretch, CV_8UC1),
            measuring("stretch", stretch, CV_32FC1),
            measuring("standardise", standardise, CV_8UC3),
            measuring("standardise", standardise, CV_32FC1)};
}

}  // namespace cv::oclfilters::perf
