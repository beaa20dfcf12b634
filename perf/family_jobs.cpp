// Boxes, derivatives, rank filters and the bilateral filter.

#include <opencv2/imgproc.hpp>
#include <opencv2/oclfilters.hpp>

#include "jobs.hpp"

namespace cv::oclfilters::perf {
namespace {

Job box(int side, int type = CV_8UC3) {
    return {nameOf(format("box%d", side), type), type,
            [=](auto& src, auto&, auto& dst) {
                oclfilters::blur(src, dst, {side, side});
            },
            [=](auto& src, auto&, auto& dst) {
                cv::blur(src, dst, {side, side}, {-1, -1}, STOCK_BORDER);
            }};
}

Job derivative(const char* name, int ddepth) {
    return {nameOf(name, CV_8UC1), CV_8UC1,
            [=](auto& src, auto&, auto& dst) { oclfilters::Sobel(src, dst, ddepth, 1, 0); },
            [=](auto& src, auto&, auto& dst) {
                cv::Sobel(src, dst, ddepth, 1, 0, 3, 1, 0, STOCK_BORDER);
            }};
}

Job medianOf(int side, int type) {
    // NPP's time grows with the window's area.
    Job job{nameOf(format("median%d", side), type),
            type,
            [=](auto& src, auto&, auto& dst) { oclfilters::medianBlur(src, dst, side); },
            {},
            {side <= 15 ? NppJob::MEDIAN : NppJob::NONE, Mat_<float>(side, side, 0.0F)},
            side <= 5};
    if (side <= 5 || (side < 256 && CV_MAT_DEPTH(type) == CV_8U)) {
        job.imgproc = [=](auto& src, auto&, auto& dst) { cv::medianBlur(src, dst, side); };
    }
    return job;
}

Job dilation(int shape, int side) {
    const Mat element = getStructuringElement(shape, {side, side});
    return {nameOf(format("dilate_%s%d", shape == MORPH_RECT ? "square" : "disc", side), CV_8UC1),
            CV_8UC1,
            [=](auto& src, auto&, auto& dst) { oclfilters::dilate(src, dst, element); },
            [=](auto& src, auto&, auto& dst) { cv::dilate(src, dst, element); },
            {},
            // It takes the image to the CPU from 31 on, and wider ones then take up to a minute.
            side <= 31};
}

Job edgeKeepingBlur() {
    return {"bilateral9_8UC3", CV_8UC3,
            [](auto& src, auto&, auto& dst) { oclfilters::bilateralFilter(src, dst, 9, 75, 75); },
            [](auto& src, auto&, auto& dst) { cv::bilateralFilter(src, dst, 9, 75, 75); }};
}

}  // namespace

std::vector<Job> familyJobs() {
    return {box(3),
            box(5),
            box(7),
            box(31),
            box(101),
            box(501),
            box(101, CV_32FC1),
            derivative("sobel", CV_16S),
            derivative("sobel_to_64F", CV_64F),
            medianOf(3, CV_8UC3),
            medianOf(5, CV_8UC1),
            medianOf(7, CV_8UC1),
            medianOf(7, CV_16UC1),
            medianOf(9, CV_8UC1),
            medianOf(15, CV_8UC1),
            medianOf(101, CV_8UC1),
            medianOf(1001, CV_8UC1),
            medianOf(15, CV_16UC1),
            medianOf(15, CV_32FC1),
            medianOf(101, CV_32FC1),
            medianOf(1001, CV_32FC1),
            dilation(MORPH_RECT, 3),
            dilation(MORPH_RECT, 31),
            dilation(MORPH_RECT, 101),
            dilation(MORPH_RECT, 501),
            dilation(MORPH_ELLIPSE, 5),
            dilation(MORPH_ELLIPSE, 11),
            dilation(MORPH_ELLIPSE, 15),
            dilation(MORPH_ELLIPSE, 17),
            dilation(MORPH_ELLIPSE, 31),
            dilation(MORPH_ELLIPSE, 33),
            dilation(MORPH_ELLIPSE, 101),
            edgeKeepingBlur()};
}

}  // namespace cv::oclfilters::perf
