// The mean of a small window of bytes, in 16-bit lanes.

#include "cpu/bordered_line.hpp"
#include "cpu/strips.hpp"
#include "filters/box/box.hpp"
#include "filters/box/column_sums.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "filters/box/small_box_cpu.cpp"
#include <hwy/foreach_target.h>

#include "cpu/simd-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace cv::oclfilters::HWY_NAMESPACE {
namespace {

void storeMeans(const uint16_t* columns, Size window, size_t channels, uchar* out, size_t count) {
    // Rounded up, this inverse is exact for every sum below 2^15.
    const int shift = std::ilogb(window.area());
    const auto inverse = static_cast<uint16_t>(ceilDiv(1 << (16 + shift), window.area()));
    forEachVectorGroup<uint16_t, 4>(count, [=](auto d, auto vectors, size_t at) HWY_ATTR {
        std::array<hn::Vec<decltype(d)>, decltype(vectors)::value> sums;
        sums.fill(hn::Set(d, window.area() / 2));
        for (int tap = 0; tap < window.width; ++tap) {
            HWY_UNROLL(4)
            for (size_t v = 0; v < sums.size(); ++v) {
                sums[v] = hn::Add(sums[v],
                                  hn::LoadU(d, columns + at + tap * channels + v * hn::Lanes(d)));
            }
        }
        const hn::Rebind<uint8_t, decltype(d)> bytes;
        HWY_UNROLL(4)
        for (size_t v = 0; v < sums.size(); ++v) {
            const auto means = hn::ShiftRightSame(hn::MulHigh(sums[v], hn::Set(d, inverse)), shift);
            hn::StoreU(hn::DemoteTo(bytes, hn::BitCast(hn::RebindToSigned<decltype(d)>(), means)),
                       bytes, out + at + v * hn::Lanes(d));
        }
    });
}

}  // namespace

void averageSmallBoxes(const BoxWindow& window, const Source<Mat>& source,
                       const Target<Mat>& band) {
    Mat output = band.pixels;
    const size_t channels = output.channels();
    const int lineWidth = output.cols + window.size.width - 1;
    const Point first = band.origin - window.anchor;
    const cpu::BorderedLine line(source, first.x, lineWidth);
    const cpu::BorderedRows rows(source);
    std::vector<uint16_t> columns(lineWidth * channels);
    for (int y = 1 - window.size.height; y < output.rows; ++y) {
        line.fill(columns.data(), channels, [&](int column, size_t count, uint16_t* sums) HWY_ATTR {
            moveColumns(rows.at(first.y + y + window.size.height - 1, column),
                        y > 0 ? rows.at(first.y + y - 1, column) : nullptr, sums, count * channels);
        });
        if (y >= 0) {
            storeMeans(columns.data(), window.size, channels, output.ptr(y),
                       output.cols * channels);
        }
    }
}

}  // namespace cv::oclfilters::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace cv::oclfilters {

HWY_EXPORT(averageSmallBoxes);

void IntegerBox::computeInShorts(const Source<Mat>& source, const Target<Mat>& target) const {
    // The columns should stay in the first-level cache.
    constexpr int BAND_SAMPLES = 8192;
    cpu::forEachTile(target, {BAND_SAMPLES / target.pixels.channels(), 128},
                     [&](const Target<Mat>& band) {
                         HWY_DYNAMIC_DISPATCH(averageSmallBoxes)(window_, source, band);
                     });
}

}  // namespace cv::oclfilters
#endif
