#include "filters/filter2d/widened.hpp"

#include <cfloat>

#include "cpu/convert.hpp"
#include "cpu/strips.hpp"

namespace cv::oclfilters {

bool Widened::isExact(const Filter2D::Kernel& kernel, int sourceDepth, double margin) {
    if (sourceDepth >= CV_32F) {
        return false;
    }
    const double largest =
        margin * norm(kernel.weights, NORM_L1) * (sourceDepth == CV_8U ? UINT8_MAX : UINT16_MAX) +
        std::abs(kernel.delta);
    // Floats hold every multiple of this unit up to the largest sum.
    const double unit = std::ldexp(1, std::ilogb(std::max(largest, 1.0)) - 23);
    const auto isMultiple = [&](double value) { return std::fmod(value, unit) == 0; };
    return largest <= FLT_MAX && isMultiple(kernel.delta) &&
           std::all_of(kernel.weights.begin(), kernel.weights.end(), isMultiple);
}

void Widened::compute(const Sources<Mat>& sources, const Target<Mat>& target) const {
    // The floats of a tile should stay in the second-level cache.
    const int channels = target.pixels.channels();
    cpu::forEachTile(target, {std::max(2048 / channels, 1), 32}, [&](const Target<Mat>& tile) {
        const Mat floats(tile.pixels.size(), computedType());
        inFloats_->compute(sources, {floats, tile.origin});
        Mat doubles = tile.pixels;
        for (int y = 0; y < floats.rows; ++y) {
            cpu::widen(floats.ptr(y), CV_32F, doubles.ptr<double>(y),
                       size_t{1} * floats.cols * channels);
        }
    });
}

}  // namespace cv::oclfilters
