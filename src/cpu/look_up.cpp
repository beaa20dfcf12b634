#include "cpu/look_up.hpp"

#include "cpu/depth.hpp"
#include "cpu/strips.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "cpu/look_up.cpp"
#include <hwy/foreach_target.h>

#include "cpu/simd-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace cv::oclfilters::HWY_NAMESPACE {

/// A shuffle looks up 16 entries. It takes the low half of each byte, and the bits of the high half
/// choose among 16 shuffles. Returns how many samples that covered.
size_t lookUpBytes([[maybe_unused]] const uint8_t* samples, [[maybe_unused]] const uint8_t* table,
                   [[maybe_unused]] uint8_t* out, [[maybe_unused]] size_t count) {
    size_t done = 0;
#if HWY_TARGET != HWY_SCALAR
    const hn::ScalableTag<uint8_t> d;
    for (; done + hn::Lanes(d) <= count; done += hn::Lanes(d)) {
        const auto bytes = hn::LoadU(d, samples + done);
        const auto low = hn::And(bytes, hn::Set(d, 15));
        const auto ofBit = [&](int bit, const auto& among) HWY_ATTR {
            return [&among, bit, isSet = hn::TestBit(bytes, hn::Set(d, bit))](int first)
                       HWY_ATTR { return hn::IfThenElse(isSet, among(first + bit), among(first)); };
        };
        const auto among16 = [&](int first) HWY_ATTR {
            return hn::TableLookupBytes(hn::LoadDup128(d, table + first), low);
        };
        hn::StoreU(ofBit(128, ofBit(64, ofBit(32, ofBit(16, among16))))(0), d, out + done);
    }
#endif
    return done;
}

}  // namespace cv::oclfilters::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace cv::oclfilters {

HWY_EXPORT(lookUpBytes);

namespace {

template <class Index, class Entry>
void lookUpRow(const Index* samples, const Entry* table, size_t tables, Entry* out, size_t count) {
    size_t done = 0;
    if constexpr (sizeof(Index) == 1 && sizeof(Entry) == 1) {
        done = tables == 1 ? HWY_DYNAMIC_DISPATCH(lookUpBytes)(samples, table, out, count) : 0;
    }
    if (tables == 1) {
        HWY_UNROLL(8)
        for (size_t i = done; i < count; ++i) {
            out[i] = table[samples[i]];
        }
        return;
    }
    for (size_t channel = 0; channel < tables; ++channel) {
        HWY_UNROLL(4)
        for (size_t i = channel; i < count; i += tables) {
            out[i] = table[samples[i] * tables + channel];
        }
    }
}

}  // namespace

void cpu::lookUp(const Mat& image, const Mat& table, const Mat& output) {
    forEachStrip({output, {}}, 1, [&](const Target<Mat>& strip) {
        Mat rows = strip.pixels;
        const Size size = inLongestRows(rows, image);
        withBits(table.depth(), [&](auto entry) {
            using Entry = decltype(entry);
            const auto lookUpRows = [&](auto index) {
                for (int y = 0; y < size.height; ++y) {
                    lookUpRow(image.ptr<decltype(index)>(strip.origin.y + y), table.ptr<Entry>(),
                              table.channels(), rows.ptr<Entry>(y), size.width * rows.channels());
                }
            };
            image.elemSize1() == 1 ? lookUpRows(uint8_t{}) : lookUpRows(uint16_t{});
        });
    });
}

}  // namespace cv::oclfilters
#endif
