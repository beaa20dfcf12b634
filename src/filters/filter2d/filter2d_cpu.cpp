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

}  // namespace

template <class Sum>
void Filter2D::computeBand(const Source<Mat>& source, const Target<Mat>& band) const {
    cpu::WeightedSum<Sum> sum;
    sum.delta = static_cast<Sum>(kernel_.delta);
    std::vector<Point> taps;
    for (const Rect block : blocks()) {
        for (int i = 0; i < block.area(); ++i) {
            const Point tap = isSmall() ? Point(i % block.width, i / block.width)
                                        : Point(i / block.height, i % block.height);
            taps.push_back(block.tl() + tap);
            sum.weights.push_back(static_cast<Sum>(kernel_.weights(taps.back())));
        }
        sum.blockEnds.push_back(taps.size());
    }
    sum.rows.resize(taps.size());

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
            if (gray_) {
                cpu::widenToGray(rows.at(newest, column), type, *gray_, out, count);
            } else {
                cpu::widen(rows.at(newest, column), CV_MAT_DEPTH(type), out, count * channels);
            }
        });
        if (y >= 0) {
            for (size_t i = 0; i < taps.size(); ++i) {
                sum.rows[i] = window[taps[i].y] + taps[i].x * channels;
            }
            cpu::evaluate(sum, DataType<Sum>::depth, output.ptr(y), output.depth(),
                          output.cols * channels);
        }
    }
}

void Filter2D::compute(const Sources<Mat>& sources, const Target<Mat>& target) const {
    const Source<Mat>& source = sources.front();
    const int columnBytes =
        size().height * target.pixels.channels() * static_cast<int>(sizeof(float));
    const int bandCols = std::max(RING_BYTES / columnBytes, 4 * size().width);
    cpu::withSum(source.pixels.depth(), target.pixels.depth(), [&](auto sum) {
        cpu::forEachStrip(target, 1, [&](const Target<Mat>& strip) {
            cpu::forEachBand(strip, bandCols, [&](const Target<Mat>& band) {
                computeBand<decltype(sum)>(source, band);
            });
        });
    });
}

}  // namespace cv::oclfilters
