#include <opencv2/imgproc.hpp>
#include <opencv2/oclfilters.hpp>

#include "../samples/recipes.hpp"
#include "jobs.hpp"

namespace cv::oclfilters::perf {
namespace {

Call formula(const char* text) {
    return [pipeline = Pipeline::parse(text)](auto& src, auto&, auto& dst) {
        pipeline.apply(src, dst);
    };
}

/// Calls `steps(src, temporaries, dst)` with temporaries of the input's kind, which last.
template <class Steps>
Call withTemporaries(const Steps& steps) {
    const auto host = std::make_shared<std::array<Mat, 4>>();
    const auto device = std::make_shared<std::array<UMat, 4>>();
    return [=](auto& src, auto&, auto& dst) {
        src.isUMat() ? steps(src.getUMat(), *device, dst) : steps(src.getMat(), *host, dst);
    };
}

Job grayAndSharpenWithAt() {
    Job job = grayAndSharpen();
    job.name = "pipeline_gray_sharpen_8UC4";
    job.ours = formula(R"(
        g = gray(in)
        9 * g - (g.at(-1, -1) + g.at(0, -1) + g.at(1, -1) + g.at(-1, 0) +
                 g.at(1, 0) + g.at(-1, 1) + g.at(0, 1) + g.at(1, 1)))");
    return job;
}

/// OpenCV stays in 8 bits, which rounds after each call but is its fastest way.
Job tenOperations() {
    return {"pipeline_pointwise_8UC3", CV_8UC3,
            formula("0.9 * max(clamp(2 * abs(0.8 * in + 3 - 128), 10, 240) - 5, in)"),
            withTemporaries([](const auto& src, auto& spare, auto& dst) {
                auto& x = spare[0];
                convertScaleAbs(src, x, 1.6, -250);
                cv::max(_InputArray(x), Scalar::all(10), x);
                cv::min(_InputArray(x), Scalar::all(240), x);
                subtract(x, Scalar::all(5), x);
                cv::max(x, src, x);
                x.convertTo(dst, -1, 0.9);
            })};
}

Job sepia() {
    const Matx33f weights(Matx33d(0.131, 0.534, 0.272, 0.168, 0.686, 0.349, 0.189, 0.769, 0.393));
    Job job{"pipeline_sepia_8UC3", CV_8UC3, formula(recipes::SEPIA),
            [=](auto& src, auto&, auto& dst) { transform(src, dst, weights); }};
    job.imgprocUsesDevice = false;
    return job;
}

Job unsharpMasking() {
    return {"pipeline_unsharp_8UC3", CV_8UC3,
            formula("param amount = 1.5;  in + amount * (in - gaussian(in, 3))"),
            [](auto& src, auto& blurred, auto& dst) {
                cv::GaussianBlur(src, blurred, {19, 19}, 3, 3, STOCK_BORDER);
                addWeighted(src, 2.5, blurred, -1.5, 0, dst);
            }};
}

/// The peers' fastest way blurs in 8 bits.
Job edgeMagnitude() {
    return {"pipeline_edges_8UC3", CV_8UC3,
            formula("g = gaussian(gray(in), 1.4);  x = sobel(g, 1, 0);  y = sobel(g, 0, 1);"
                    "sqrt(x * x + y * y)"),
            withTemporaries([](const auto& src, auto& spare, auto& dst) {
                auto& [light, blurred, x, y] = spare;
                cvtColor(src, light, COLOR_BGR2GRAY);
                cv::GaussianBlur(light, blurred, {9, 9}, 1.4, 1.4, STOCK_BORDER);
                cv::Sobel(blurred, x, CV_32F, 1, 0, 3, 1, 0, STOCK_BORDER);
                cv::Sobel(blurred, y, CV_32F, 0, 1, 3, 1, 0, STOCK_BORDER);
                magnitude(x, y, x);
                x.convertTo(dst, CV_8U);
            })};
}

}  // namespace

std::vector<Job> pipelineJobs() {
    return {grayAndSharpenWithAt(), tenOperations(), sepia(), unsharpMasking(), edgeMagnitude()};
}

}  // namespace cv::oclfilters::perf
