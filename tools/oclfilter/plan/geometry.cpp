#include "plan/geometry.hpp"

#include "text.hpp"

namespace oclfilter {
namespace {

const std::string RESAMPLING = "fit|resize|resizeLike|scale|pyrDown|pyrUp";
const std::string REFRAMING = "crop|pad";
const std::string WARPS = "warpAffine|warpPerspective|straighten|sample";

}  // namespace

bool moves(const Step& step) {
    return step.isOneOf(RESAMPLING + '|' + REFRAMING + '|' + WARPS);
}

bool reframes(const Step& step) {
    return step.isOneOf(REFRAMING);
}

bool callsAWarp(const Step& step) {
    return step.calls(WARPS);
}

Placement placedAfter(const Step& step, cv::Size from, cv::Size to, Placement placement) {
    const Groups corner = groupsOf(step.formula, R"(^\w+\(in,\s*(\d+)\s*,\s*(\d+)\s*,)");
    if (reframes(step) && !corner.empty()) {
        placement.shift(cv::Point2d(std::stod(corner[1]), std::stod(corner[2])) *
                        (step.name == "crop" ? 1 : -1));
    } else if (step.name == "pyrDown") {
        // Its first pixel is centred on the first one of its source.
        placement.shift({-0.5, -0.5});
        placement.resample({2, 2}, {1, 1});
    } else if (step.calls(REFRAMING + '|' + WARPS)) {
        placement.knowsOrigin = false;
        placement.knowsStep =
            placement.knowsStep && (from == to || !step.calls(RESAMPLING + '|' + WARPS));
    } else {
        placement.resample(from, to);
    }
    return placement;
}

}  // namespace oclfilter
