#include "cpu/bordered_line.hpp"
#include "cpu/convert.hpp"
#include "cpu/depth.hpp"
#include "cpu/strips.hpp"
#include "cpu/weighted_sum.hpp"
#include "filters/filter2d/filter2d.hpp"

namespace cv::oclfilters {
namespace {

/// The widened rows under the kernel should stay in the second-level cache. Bands narrow enough for
/// the first level defeat the prefetcher: sharpen_8UC3 took 11 ms with 24 KB, against 7.
constexpr int RING_BYTES = 256 << 10;

/// The sum over one row of blocks, and where in the kernel each of its taps lies.
template <class Sum>
struct BlockRow {
    cpu::WeightedSum<Sum> sum;
    std::vector<Point> taps;

    BlockRow(const std::vector<Rect>& blocks, const Mat_<double>& weights, bool rowByRow,
             bool skipsZeros) {
        for (const Rect block : blocks) {
            taps.reserve(blocks.size() * block.area());
            sum.weights.reserve(taps.capacity());
            for (int i = 0; i < block.area(); ++i) {
                const Point tap = rowByRow ? Point(i % block.width, i / block.width)
                                           : Point(i / block.height, i % block.height);
                if (const double weight = weights(block.tl() + tap); weight != 0 || !skipsZeros) {
                    taps.push_back(block.tl() + tap);
                    sum.weights.push_back(static_cast<Sum>(weight));
                }
            }
            sum.blockEnds.push_back(taps.size());
        }
        sum.rows.resize(taps.size());
    }

    void evaluate(const std::vector<Sum*>& window, Mat& out, int row) {
        const int channels = out.channels();
        for (size_t i = 0; i < taps.size(); ++i) {
            sum.rows[i] = window[taps[i].y] + taps[i].x * channels;
        }
        cpu::evaluate(sum, DataType<Sum>::depth, out.ptr(row), out.depth(), out.cols * channels);
    }
};

}  // namespace

bool Filter2D::sumsInShorts(int sourceDepth, int targetDepth) const {
    const auto isWhole = [](double value) { return value == std::floor(value); };
    if (gray_ || sourceDepth != CV_8U || (targetDepth != CV_8U && targetDepth != CV_16S)) {
        return false;
    }
    bool areWhole = isWhole(kernel_.delta);
    double largestSum = std::abs(kernel_.delta);
    for (const double weight : kernel_.weights) {
        areWhole = areWhole && isWhole(weight);
        largestSum += UINT8_MAX * std::abs(weight);
    }
    return areWhole && largestSum <= INT16_MAX;
}

template <class Sum>
void Filter2D::computeBand(const Source<Mat>& source, const Target<Mat>& band) const {
    // Integers hold no NaN for a zero weight to spread, so its tap changes no bit of the sum.
    const bool skipsZeros = source.pixels.depth() < CV_32F;
    std::vector<BlockRow<Sum>> blockRows;
    for (int top = 0; top < size().height; top += BLOCK_SIDE) {
        blockRows.emplace_back(blocksFrom(top), kernel_.weights, isSmall(), skipsZeros);
    }
    const auto rowCount = static_cast<int>(blockRows.size());
    Mat rowSums(rowCount > 1 ? rowCount : 0, band.pixels.cols,
                CV_MAKETYPE(DataType<Sum>::depth, band.pixels.channels()));
    auto total = cpu::WeightedSum<Sum>::inBlocks(std::vector<double>(rowCount, 1), rowCount);
    (rowCount > 1 ? total : blockRows.front().sum).delta = static_cast<Sum>(kernel_.delta);

    Mat output = band.pixels;
    const int channels = output.channels();
    const int type = source.pixels.type();
    const int lineWidth = output.cols + size().width - 1;
    const Point first = band.origin - kernel_.anchor;
    const cpu::BorderedLine line(source, first.x, lineWidth);
    const cpu::BorderedRows rows(source);
    Mat_<Sum> ring(size().height, cpu::cacheFriendlyPitch(lineWidth * channels));
    std::vector<Sum*> window(size().height);
    for (int i = 0; i < ring.rows; ++i) {
        window[i] = ring[i];
    }

    for (int y = 1 - size().height; y < output.rows; ++y) {
        std::rotate(window.begin(), window.begin() + 1, window.end());
        const int newest = first.y + y + size().height - 1;
        line.fill(window.back(), channels, [&](int column, size_t count, Sum* out) {
            if constexpr (std::is_floating_point_v<Sum>) {
                if (gray_) {
                    return cpu::widenToGray(rows.at(newest, column), type, *gray_, out, count);
                }
            }
            cpu::widen(rows.at(newest, column), CV_MAT_DEPTH(type), out, count * channels);
        });
        if (y >= 0 && rowCount == 1) {
            blockRows.front().evaluate(window, output, y);
        } else if (y >= 0) {
            for (int i = 0; i < rowCount; ++i) {
                blockRows[i].evaluate(window, rowSums, i);
                total.rows[i] = rowSums.ptr(i);
            }
            cpu::evaluate(total, DataType<Sum>::depth, output.ptr(y), output.depth(),
                          output.cols * channels);
        }
    }
}

void Filter2D::compute(const Sources<Mat>& sources, const Target<Mat>& target) const {
    const Source<Mat>& source = sources.front();
    const int columnBytes =
        size().height * target.pixels.channels() * static_cast<int>(sizeof(float));
    const int bandCols = std::max(RING_BYTES / columnBytes, 4 * size().width);
    const auto computeIn = [&](auto sum) {
        cpu::forEachStrip(target, 1, [&](const Target<Mat>& strip) {
            cpu::forEachBand(strip, bandCols, [&](const Target<Mat>& band) {
                computeBand<decltype(sum)>(source, band);
            });
        });
    };
    if (sumsInShorts(source.pixels.depth(), target.pixels.depth())) {
        computeIn(int16_t{});
    } else {
        cpu::withSum(source.pixels.depth(), target.pixels.depth(), computeIn);
    }
}

}  // namespace cv::oclfilters
