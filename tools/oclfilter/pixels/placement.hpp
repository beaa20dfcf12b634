#pragma once

#include <opencv2/core.hpp>

namespace oclfilter {

/// Where a result lies in its input. The result's point p is the input's `origin + step * p`, where
/// the top left pixel covers the square from 0 to 1.
struct Placement {
    cv::Point2d origin{0, 0};
    cv::Point2d step{1, 1};
    bool knowsOrigin = true;
    bool knowsStep = true;

    [[nodiscard]] bool isUnchanged() const {
        return knowsOrigin && origin == cv::Point2d(0, 0) && step == cv::Point2d(1, 1);
    }

    /// Moves the top left corner to this point of the result so far.
    void shift(cv::Point2d by) { origin += cv::Point2d(by.x * step.x, by.y * step.y); }

    void resample(cv::Size from, cv::Size to) {
        step = {step.x * from.width / to.width, step.y * from.height / to.height};
    }
};

}  // namespace oclfilter
