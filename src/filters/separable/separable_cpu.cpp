#include <optional>

#include "cpu/bordered_line.hpp"
#include "cpu/depth.hpp"
#include "cpu/shared_rows.hpp"
#include "cpu/strips.hpp"
#include "cpu/weighted_sum.hpp"
#include "filters/filter2d/filter2d.hpp"
#include "filters/separable/separable.hpp"

namespace cv::oclfilters {
namespace {

/// The source rows under the kernel should stay in the second-level cache.
constexpr size_t WINDOW_BYTES = 192 << 10;

/// A kernel whose sums of 8U fit 16 bits, as Sobel's and the smallest Gaussians' do. Floats hold
/// those sums exactly, so 16-bit lanes give the same bytes, and a vector has twice as many of them.
struct ShortKernel {
    static constexpr int MOST_BITS = 8;

    Separable::Kernel whole;
    int fractionBits = 0;

    static std::optional<ShortKernel> of(const Separable::Kernel& kernel, int sourceDepth,
                                         int targetDepth) {
        if (sourceDepth != CV_8U || (targetDepth != CV_8U && targetDepth != CV_16S)) {
            return std::nullopt;
        }
        const auto isWhole = [](double value) { return value == std::floor(value); };
        ShortKernel scaled{kernel};
        double largestSum = UINT8_MAX;
        bool isSigned = kernel.delta != 0 || targetDepth == CV_16S;
        for (std::vector<double>* weights : {&scaled.whole.x, &scaled.whole.y}) {
            while (!std::all_of(weights->begin(), weights->end(), isWhole)) {
                if (++scaled.fractionBits > MOST_BITS) {
                    return std::nullopt;
                }
                std::for_each(weights->begin(), weights->end(),
                              [](double& weight) { weight *= 2; });
            }
            largestSum *= std::max(norm(*weights, NORM_L1), 1.0);
            isSigned = isSigned || *std::min_element(weights->begin(), weights->end()) < 0;
        }
        const bool fits =
            scaled.fractionBits == 0
                ? isWhole(kernel.delta) && largestSum + std::abs(kernel.delta) <= INT16_MAX
                : !isSigned && largestSum <= UINT8_MAX << MOST_BITS;
        return fits ? std::optional(std::move(scaled)) : std::nullopt;
    }
};

}  // namespace

template <class Sum>
void Separable::computeBand(const Kernel& kernel, int fractionBits, const Source<Mat>& source,
                            const Target<Mat>& band) const {
    const size_t blockTaps = isLong() ? Filter2D::BLOCK_SIDE : MAX_FUSED_TAPS;
    auto down = cpu::WeightedSum<Sum>::inBlocks(kernel.y, blockTaps);
    auto across = cpu::WeightedSum<Sum>::inBlocks(kernel.x, blockTaps);
    across.delta = static_cast<Sum>(kernel.delta);
    across.fractionBits = fractionBits;

    Mat output = band.pixels;
    const Size taps = kernel.size();
    const int channels = output.channels();
    const int depth = source.pixels.depth();
    const int lineWidth = output.cols + taps.width - 1;
    const Point first = band.origin - kernel.anchor;
    const cpu::BorderedLine line(source, first.x, lineWidth);
    const cpu::BorderedRows rows(source);

    const bool sharesRows =
        std::is_same_v<Sum, float> && taps.height >= cpu::SHARED_ROWS - 1 && !isLong();
    Mat_<Sum> columns(sharesRows ? cpu::SHARED_ROWS : 1,
                      cpu::cacheFriendlyPitch(lineWidth * channels));
    down.rows.resize(taps.height + columns.rows - 1);

    for (int top = 0; top < output.rows; top += columns.rows) {
        line.fill(columns[0], channels, [&](int column, size_t count, Sum* out) {
            for (int i = 0; i < static_cast<int>(down.rows.size()); ++i) {
                down.rows[i] = rows.at(first.y + top + i, column);
            }
            if constexpr (std::is_same_v<Sum, float>) {
                if (sharesRows) {
                    return cpu::sumSharedRows(down, depth, out, columns.step1(), count * channels);
                }
            }
            cpu::evaluate(down, depth, out, DataType<Sum>::depth, count * channels);
        });
        for (int row = 0; row < std::min(columns.rows, output.rows - top); ++row) {
            if (row > 0) {
                line.complete(columns[row], channels);
            }
            for (int tap = 0; tap < taps.width; ++tap) {
                across.rows[tap] = &columns(row, tap * channels);
            }
            const Point upcoming(0, top + static_cast<int>(down.rows.size()) + row);
            across.upcoming = cpu::upcomingAt(source, first + upcoming, channels);
            cpu::evaluate(across, DataType<Sum>::depth, output.ptr(top + row), output.depth(),
                          output.cols * channels);
        }
    }
}

void Separable::compute(const Sources<Mat>& sources, const Target<Mat>& target) const {
    const Source<Mat>& source = sources.front();
    const size_t columnBytes = kernel_.y.size() * source.pixels.elemSize();
    const auto bandCols =
        static_cast<int>(std::max(WINDOW_BYTES / columnBytes, 16 * kernel_.x.size()));
    const auto computeIn = [&](auto sum, const Kernel& kernel, int fractionBits) {
        cpu::forEachStrip(target, 1, [&](const Target<Mat>& strip) {
            cpu::forEachBand(strip, bandCols, [&](const Target<Mat>& band) {
                computeBand<decltype(sum)>(kernel, fractionBits, source, band);
            });
        });
    };
    if (const auto scaled =
            ShortKernel::of(kernel_, source.pixels.depth(), target.pixels.depth())) {
        computeIn(int16_t{}, scaled->whole, scaled->fractionBits);
    } else {
        cpu::withSum(source.pixels.depth(), target.pixels.depth(),
                     [&](auto sum) { computeIn(sum, kernel_, 0); });
    }
}

}  // namespace cv::oclfilters
