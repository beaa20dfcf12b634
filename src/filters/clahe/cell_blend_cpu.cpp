#include "cpu/convert.hpp"
#include "cpu/strips.hpp"
#include "filters/clahe/clahe.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "filters/clahe/cell_blend_cpu.cpp"
#include <hwy/foreach_target.h>

#include "cpu/simd-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace cv::oclfilters::HWY_NAMESPACE {
namespace {

/// opencl/clahe/cell_blend.cl has the same arithmetic.
struct Between {
    int first;
    int second;
    float share;

    Between(int pixel, float cellsPerPixel, int cells) {
        const float place = static_cast<float>(pixel) * cellsPerPixel - 0.5F;
        first = std::clamp(cvFloor(place), 0, cells - 1);
        second = std::clamp(cvFloor(place) + 1, 0, cells - 1);
        share = place - std::floor(place);
    }
};

template <class Sample>
void blendBand(const Mat& image, const Mat& levels, Size grid, Size2f cellsPerPixel,
               const Target<Mat>& band) {
    Mat output = band.pixels;
    const int channels = output.channels();
    const size_t count = output.cols * channels;
    // For each sample, where the tables of its two cells start in a row of cells.
    std::vector<std::array<int, 2>> starts(count);
    std::vector<float> shares(count);
    for (size_t i = 0; i < count; ++i) {
        const Between across(band.origin.x + static_cast<int>(i / channels), cellsPerPixel.width,
                             grid.width);
        const auto channel = static_cast<int>(i % channels);
        starts[i] = {(across.first * channels + channel) * levels.cols,
                     (across.second * channels + channel) * levels.cols};
        shares[i] = across.share;
    }

    // Each word has the table entries of two cells that lie one above the other.
    std::vector<uint32_t> lefts(count);
    std::vector<uint32_t> rights(count);
    std::vector<float> blended(count);
    for (int y = 0; y < output.rows; ++y) {
        const Between down(band.origin.y + y, cellsPerPixel.height, grid.height);
        const auto* above = levels.ptr<Sample>(down.first * grid.width * channels);
        const auto* below = levels.ptr<Sample>(down.second * grid.width * channels);
        const auto* samples = image.ptr<Sample>(y);
        for (size_t i = 0; i < count; ++i) {
            const int left = starts[i][0] + samples[i];
            const int right = starts[i][1] + samples[i];
            lefts[i] = above[left] | uint32_t{below[left]} << 16;
            rights[i] = above[right] | uint32_t{below[right]} << 16;
        }
        for (size_t i = 0; i < count; ++i) {
            const auto along = [&](int shift) HWY_ATTR {
                const auto level = [&](uint32_t pair) HWY_ATTR {
                    return static_cast<float>(static_cast<int>(pair >> shift & 0xffff));
                };
                return level(lefts[i]) * (1 - shares[i]) + level(rights[i]) * shares[i];
            };
            blended[i] = along(0) * (1 - down.share) + along(16) * down.share;
        }
        cpu::narrow(blended.data(), output.ptr(y), output.depth(), count);
    }
}

}  // namespace

void blendCells(const Mat& image, const Mat& levels, Size grid, Size2f cellsPerPixel,
                const Target<Mat>& band) {
    (image.depth() == CV_8U ? blendBand<uint8_t> : blendBand<uint16_t>)(image, levels, grid,
                                                                        cellsPerPixel, band);
}

}  // namespace cv::oclfilters::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace cv::oclfilters {

HWY_EXPORT(blendCells);

void CellBlend::compute(const Sources<Mat>& sources, const Target<Mat>& target) const {
    cpu::forEachTile(
        target, {std::max(1024 / target.pixels.channels(), 1), 128}, [&](const Target<Mat>& tile) {
            HWY_DYNAMIC_DISPATCH(blendCells)
            (sources.front().part(tile.area()), sources.back().pixels, grid_, cellsPerPixel_, tile);
        });
}

}  // namespace cv::oclfilters
#endif
