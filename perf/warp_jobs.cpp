#include <opencv2/imgproc.hpp>
#include <opencv2/oclfilters.hpp>

#include "jobs.hpp"

namespace cv::oclfilters::perf {
namespace {

/// About the image's centre.
Matx23d turnBy(double degrees, Size size) {
    const double c = std::cos(degrees * CV_PI / 180);
    const double s = std::sin(degrees * CV_PI / 180);
    const Point2d centre = Point2d(Point(size)) / 2;
    return {c, s, (1 - c) * centre.x - s * centre.y, -s, c, s * centre.x + (1 - c) * centre.y};
}

Job turning(const char* name, int method, int type = CV_8UC3, double degrees = 3) {
    return {nameOf(format("warpAffine_%s", name), type), type,
            [=](auto& src, auto&, auto& dst) {
                oclfilters::warpAffine(src, dst, turnBy(degrees, src.size()), {}, method);
            },
            [=](auto& src, auto&, auto& dst) {
                cv::warpAffine(src, dst, turnBy(degrees, src.size()), {}, method);
            }};
}

Job tilting() {
    const auto tilt = [](Size size) {
        return Matx33d(1.1, 0.05, -20, 0.02, 1.1, -10, 0.05 / size.width, 0.05 / size.height, 1);
    };
    return {
        "warpPerspective_linear_8UC3", CV_8UC3,
        [=](auto& src, auto&, auto& dst) {
            oclfilters::warpPerspective(src, dst, tilt(src.size()), {});
        },
        [=](auto& src, auto&, auto& dst) { cv::warpPerspective(src, dst, tilt(src.size()), {}); }};
}

/// The correction of a lens.
InputArray mapFor(InputArray src, InputOutputArray spare) {
    if (spare.empty()) {
        Mat_<Point2f> map(src.size());
        const Point2f centre = Point2f(Point(map.size())) / 2;
        map.forEach([&](Point2f& position, const int* at) {
            const Point2f offset = Point2f(Point(at[1], at[0])) - centre;
            position = centre + offset * (1 - 0.08F * offset.dot(offset) / centre.dot(centre));
        });
        map.copyTo(spare);
    }
    return spare;
}

Job remapping(int type) {
    return {nameOf("remap_linear", type), type,
            [](auto& src, auto& spare, auto& dst) {
                oclfilters::remap(src, dst, mapFor(src, spare), noArray(), INTER_LINEAR);
            },
            [](auto& src, auto& spare, auto& dst) {
                cv::remap(src, dst, mapFor(src, spare), noArray(), INTER_LINEAR);
            }};
}

}  // namespace

std::vector<Job> warpJobs() {
    return {turning("nearest", INTER_NEAREST),
            turning("linear", INTER_LINEAR),
            turning("cubic", INTER_CUBIC),
            turning("lanczos4", INTER_LANCZOS4),
            turning("linear_45", INTER_LINEAR, CV_8UC3, 45),
            turning("linear_90", INTER_LINEAR, CV_8UC3, 90),
            turning("linear", INTER_LINEAR, CV_8UC1),
            turning("linear", INTER_LINEAR, CV_8UC4),
            turning("linear", INTER_LINEAR, CV_32FC1),
            tilting(),
            remapping(CV_8UC3),
            remapping(CV_8UC1)};
}

}  // namespace cv::oclfilters::perf
