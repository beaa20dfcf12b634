#include <opencv2/imgproc.hpp>
#include <opencv2/oclfilters.hpp>

#include "jobs.hpp"

namespace cv::oclfilters::perf {
namespace {

struct Method {
    const char* name;
    int flag;
};

constexpr Method NEAREST{"nearest", INTER_NEAREST};
constexpr Method NEAREST_EXACT{"nearest_exact", INTER_NEAREST_EXACT};
constexpr Method LINEAR{"linear", INTER_LINEAR};
constexpr Method LINEAR_EXACT{"linear_exact", INTER_LINEAR_EXACT};
constexpr Method CUBIC{"cubic", INTER_CUBIC};
constexpr Method AREA{"area", INTER_AREA};
constexpr Method LANCZOS4{"lanczos4", INTER_LANCZOS4};

Job resizing(const char* change, double factor, Method method, int type = CV_8UC3) {
    const int flag = method.flag;
    Job job{nameOf(format("resize_%s_%s", change, method.name), type), type,
            [=](auto& src, auto&, auto& dst) {
                oclfilters::resize(src, dst, {}, factor, factor, flag);
            },
            nullptr};
    if (flag < INTER_LINEAR_AA) {
        job.imgproc = [=](auto& src, auto&, auto& dst) {
            cv::resize(src, dst, {}, factor, factor, flag);
        };
    }
    return job;
}

Job halving(int type) {
    return {nameOf("pyrDown", type), type,
            [](auto& src, auto&, auto& dst) { oclfilters::pyrDown(src, dst); },
            [](auto& src, auto&, auto& dst) { cv::pyrDown(src, dst); }};
}

Job doubling(int type) {
    return {nameOf("pyrUp", type), type,
            [](auto& src, auto&, auto& dst) { oclfilters::pyrUp(src, dst); },
            [](auto& src, auto&, auto& dst) { cv::pyrUp(src, dst); }};
}

}  // namespace

std::vector<Job> resizeJobs() {
    std::vector<Job> all;
    for (const Method method :
         {NEAREST, NEAREST_EXACT, LINEAR, LINEAR_EXACT, CUBIC, AREA, LANCZOS4}) {
        all.insert(all.end(), {resizing("quarter", 0.25, method), resizing("double", 2, method)});
    }
    for (const Method method : {Method{"linear_aa", INTER_LINEAR_AA},
                                {"cubic_aa", INTER_CUBIC_AA},
                                {"lanczos3_aa", INTER_LANCZOS3_AA}}) {
        all.push_back(resizing("quarter", 0.25, method));
    }
    all.insert(all.end(), {resizing("half", 0.5, AREA), resizing("by17.3", 1 / 17.3, LINEAR),
                           resizing("by1.43", 0.7, LINEAR), resizing("by2.99", 1 / 2.99, AREA),
                           halving(CV_8UC3), doubling(CV_8UC3)});
    for (const int type : {CV_8UC1, CV_8UC4, CV_16UC3, CV_32FC1}) {
        all.insert(all.end(),
                   {resizing("quarter", 0.25, LINEAR, type), resizing("quarter", 0.25, AREA, type),
                    resizing("double", 2, LINEAR, type), halving(type)});
    }
    return all;
}

}  // namespace cv::oclfilters::perf
