#include "cpu/bordered_line.hpp"
#include "cpu/convert.hpp"
#include "cpu/depth.hpp"
#include "cpu/row_ring.hpp"
#include "cpu/shared_rows.hpp"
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
    bool sharesRows;

    BlockRow(const std::vector<Rect>& blocks, const Mat_<double>& weights, bool rowByRow,
             bool skipsZeros, bool mayShareRows)
        : sharesRows(mayShareRows && blocks.front().height >= cpu::SHARED_ROWS - 1) {
        for (const Rect block : blocks) {
            taps.reserve(blocks.size() * block.area());
            sum.weights.reserve(taps.capacity());
            for (int i = 0; i < block.area(); ++i) {
                const Point tap = rowByRow ? Point(i % block.width, i / block.width)
                                           : Point(i / block.height, i % block.height);
                if (const double weight = weights(block.tl() + tap);
                    weight != 0 || !skipsZeros || sharesRows) {
                    taps.push_back(block.tl() + tap);
                    sum.weights.push_back(static_cast<Sum>(weight));
                }
            }
            sum.blockEnds.push_back(taps.size());
        }
        sum.rows.resize(taps.size());
    }

    /// Computes these rows of `out`. `window` lists the source rows, starting with the top row
    /// under the kernel of the first output row.
    void evaluate(Sum* const* window, Mat& out, Range rows) {
        const int channels = out.channels();
        if constexpr (std::is_same_v<Sum, float>) {
            if (sharesRows) {
                sum.rows.assign(window + taps.front().y, window + taps.back().y + cpu::SHARED_ROWS);
                return cpu::sumSharedRows(sum, CV_32F, out.ptr<float>(rows.start), out.step1(),
                                          out.cols * channels, channels);
            }
        }
        for (int row = rows.start; row < rows.end; ++row, ++window) {
            for (size_t i = 0; i < taps.size(); ++i) {
                sum.rows[i] = window[taps[i].y] + taps[i].x * channels;
            }
            cpu::evaluate(sum, DataType<Sum>::depth, out.ptr(row), out.depth(),
                          out.cols * channels);
        }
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
    const bool skipsZeros = maySkipZeros(source.pixels.depth());
    // Shared rows cannot skip zero weights. They are still faster, unless about two thirds of the
    // weights are zero.
    const bool sharesRows = std::is_same_v<Sum, float> && !isSmall() &&
                            std::min(size().height, band.pixels.rows) >= cpu::SHARED_ROWS - 1 &&
                            (!skipsZeros || 3 * countNonZero(kernel_.weights) > size().area());
    const int batch = sharesRows ? cpu::SHARED_ROWS : 1;
    std::vector<BlockRow<Sum>> blockRows;
    for (int top = 0; top < size().height; top += BLOCK_SIDE) {
        blockRows.emplace_back(blocksFrom(top), kernel_.weights, isSmall(), skipsZeros, sharesRows);
    }
    const auto rowCount = static_cast<int>(blockRows.size());
    auto total = cpu::WeightedSum<Sum>::inBlocks(std::vector<double>(rowCount, 1), rowCount);
    (rowCount > 1 ? total : blockRows.front().sum).delta = static_cast<Sum>(kernel_.delta);

    Mat output = band.pixels;
    const int channels = output.channels();
    const int type = source.pixels.type();
    const int lineWidth = output.cols + size().width - 1;
    const Point first = band.origin - kernel_.anchor;
    const cpu::BorderedLine line(source, first.x, lineWidth);
    const cpu::BorderedRows rows(source);
    Mat_<Sum> lines(size().height + batch - 1, cpu::cacheFriendlyPitch(lineWidth * channels));
    cpu::RowRing<Sum> ring(lines[0], lines.rows, lines.step1());
    const auto widenRow = [&](int y) {
        line.fill(ring.advance(), channels, [&](int column, size_t count, Sum* out) {
            if constexpr (std::is_floating_point_v<Sum>) {
                if (gray_) {
                    return cpu::widenToGray(rows.at(y, column), type, *gray_, out, count);
                }
            }
            cpu::widen(rows.at(y, column), CV_MAT_DEPTH(type), out, count * channels);
        });
    };

    // A single row of blocks writes the output itself, if it computes one row at a time.
    const bool isDirect = rowCount == 1 && !sharesRows;
    Mat rowSums(isDirect ? 0 : rowCount * batch, output.cols,
                CV_MAKETYPE(DataType<Sum>::depth, channels));
    for (int top = 0, widened = 0; top < output.rows; top += batch) {
        for (; widened < top + lines.rows; ++widened) {
            widenRow(first.y + widened);
        }
        if (isDirect) {
            blockRows.front().sum.upcoming =
                cpu::upcomingAt(source, first + Point(0, widened), channels);
            blockRows.front().evaluate(ring.fromOldest(), output, {top, top + 1});
            continue;
        }
        for (int i = 0; i < rowCount; ++i) {
            blockRows[i].evaluate(ring.fromOldest(), rowSums, {i * batch, (i + 1) * batch});
        }
        for (int row = 0; row < std::min(batch, output.rows - top); ++row) {
            for (int i = 0; i < rowCount; ++i) {
                total.rows[i] = rowSums.ptr(i * batch + row);
            }
            cpu::evaluate(total, DataType<Sum>::depth, output.ptr(top + row), output.depth(),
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
        cpu::forEachStrip(target, isSmall() ? 1 : 2 * cpu::SHARED_ROWS,
                          [&](const Target<Mat>& strip) {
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
