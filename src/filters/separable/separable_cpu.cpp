#include "cpu/bordered_line.hpp"
#include "cpu/depth.hpp"
#include "cpu/strips.hpp"
#include "cpu/weighted_sum.hpp"
#include "filters/filter2d/filter2d.hpp"
#include "filters/separable/column_sums.hpp"
#include "filters/separable/separable.hpp"

namespace cv::oclfilters {
namespace {

/// The source rows under the kernel should stay in the second-level cache.
constexpr size_t WINDOW_BYTES = 192 << 10;

}  // namespace

template <class Sum>
void Separable::computeBand(const Source<Mat>& source, const Target<Mat>& band) const {
    const size_t blockTaps = isLong() ? Filter2D::BLOCK_SIDE : MAX_FUSED_TAPS;
    auto down = cpu::WeightedSum<Sum>::inBlocks(kernel_.y, blockTaps);
    auto across = cpu::WeightedSum<Sum>::inBlocks(kernel_.x, blockTaps);
    across.delta = static_cast<Sum>(kernel_.delta);

    Mat output = band.pixels;
    const Size taps = kernel_.size();
    const int channels = output.channels();
    const int depth = source.pixels.depth();
    const int lineWidth = output.cols + taps.width - 1;
    const Point first = band.origin - kernel_.anchor;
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
    cpu::withSum(source.pixels.depth(), target.pixels.depth(), [&](auto sum) {
        cpu::forEachStrip(target, 1, [&](const Target<Mat>& strip) {
            cpu::forEachBand(strip, bandCols, [&](const Target<Mat>& band) {
                computeBand<decltype(sum)>(source, band);
            });
        });
    });
}

}  // namespace cv::oclfilters
