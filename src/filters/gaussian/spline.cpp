#include "filters/gaussian/spline.hpp"

#include <cmath>

#include "core/geometry.hpp"

namespace cv::oclfilters {
namespace {

double cubicBSpline(double distance) {
    const double t = std::abs(distance);
    return t < 1 ? 2.0 / 3 - t * t + t * t * t / 2 : (2 - t) * (2 - t) * (2 - t) / 6;
}

/// The distance from the middle of a cell to the middle of a pixel that it covers.
double pixelsFromCentre(int factor, int span, int phase, int block) {
    return block * factor + phase + 0.5 - span * factor / 2.0;
}

}  // namespace

Spline::Spline(int factor) : factor_(factor), weights_(factor * size_t{MAX_SPAN}) {
    for (int phase = 0; phase < factor; ++phase) {
        for (int block = 0; block < span(); ++block) {
            const double distance = pixelsFromCentre(factor, span(), phase, block) / factor;
            weights_[phase * MAX_SPAN + block] = factor == 1 ? 1 : cubicBSpline(distance);
        }
    }
}

double Spline::variance() const {
    // A cubic spline reproduces quadratics, so its samples have the variance of the curve itself.
    return factor_ == 1 ? 0 : factor_ * factor_ / 3.0;
}

Range Spline::cellsOver(int firstPixel, int count) const {
    return {floorDiv(firstPixel, factor_) - span() + 1,
            floorDiv(firstPixel + count - 1, factor_) + 1};
}

Rect Grid::cellsOver(Rect pixels) const {
    const Range across = x.cellsOver(pixels.x, pixels.width);
    const Range down = y.cellsOver(pixels.y, pixels.height);
    return {across.start, down.start, across.size(), down.size()};
}

}  // namespace cv::oclfilters
