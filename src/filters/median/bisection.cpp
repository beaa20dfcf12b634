#include "filters/median/bisection.hpp"

#include "cpu/depth.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "filters/median/bisection.cpp"
#include <hwy/foreach_target.h>

#include "cpu/simd-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace cv::oclfilters::HWY_NAMESPACE {
namespace {

constexpr size_t MAX_AREA = cpu::MAX_BISECTED_SIDE * cpu::MAX_BISECTED_SIDE;

/// Finds each lane's median of `count` vectors, from the top bit down. A guess is kept if at most
/// count / 2 values lie below it. `count` is the square of an odd number.
template <class D>
HWY_INLINE hn::Vec<D> medianOf(D d, const hn::TFromD<D>* window, size_t count) {
    using Lane = hn::TFromD<D>;
    const size_t lanes = hn::Lanes(d);
    auto median = hn::Set(d, std::numeric_limits<Lane>::min());
    for (int bit = 8 * sizeof(Lane) - 1; bit >= 0; --bit) {
        const auto guess = hn::Xor(median, hn::Set(d, static_cast<Lane>(uint64_t{1} << bit)));
        const auto minusOneIfBelow = [&](size_t i) HWY_ATTR {
            return hn::VecFromMask(d, hn::Lt(hn::Load(d, window + i * lanes), guess));
        };
        auto spare = hn::Add(hn::Set(d, static_cast<Lane>(count / 2)), minusOneIfBelow(0));
        // The square of an odd number is one more than a multiple of four, so the values after the
        // first come in whole groups of four.
        for (size_t i = 1; i < count; i += 4) {
            spare =
                hn::Add(spare, hn::Add(hn::Add(minusOneIfBelow(i), minusOneIfBelow(i + 1)),
                                       hn::Add(minusOneIfBelow(i + 2), minusOneIfBelow(i + 3))));
        }
        median = hn::IfThenElse(hn::Lt(spare, hn::Zero(d)), median, guess);
    }
    return median;
}

template <class Key>
void bisectRow(size_t side, const Key* keys, size_t pitch, size_t channels, Key* out,
               size_t count) {
    // Most targets compare only signed lanes, so unsigned keys move down by half of their range.
    using Lane = std::make_signed_t<Key>;
    constexpr Lane SHIFT = std::is_signed_v<Key> ? 0 : std::numeric_limits<Lane>::min();
    alignas(64) std::array<Lane, MAX_AREA * hn::MaxLanes(hn::ScalableTag<Lane>())> window;
    forEachVector<Lane>(count, [&](auto d, size_t at) HWY_ATTR {
        Lane* to = window.data();
        for (size_t y = 0; y < side; ++y) {
            const auto* row = reinterpret_cast<const Lane*>(keys) + y * pitch + at;
            for (size_t x = 0; x < side; ++x, to += hn::Lanes(d)) {
                hn::Store(hn::Xor(hn::LoadU(d, row + x * channels), hn::Set(d, SHIFT)), d, to);
            }
        }
        const auto median = hn::Xor(medianOf(d, window.data(), side * side), hn::Set(d, SHIFT));
        hn::StoreU(median, d, reinterpret_cast<Lane*>(out) + at);
    });
}

}  // namespace

void bisectTile(int side, const Mat& keys, Mat output) {
    cpu::withIntegerSample(keys.depth(), [&](auto key) HWY_ATTR {
        using Key = decltype(key);
        const size_t channels = keys.channels();
        for (int y = 0; y < output.rows; ++y) {
            bisectRow(side, keys.ptr<Key>(y), keys.step1(), channels, output.ptr<Key>(y),
                      output.cols * channels);
        }
    });
}

}  // namespace cv::oclfilters::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace cv::oclfilters {

HWY_EXPORT(bisectTile);

void cpu::bisectMedians(int side, const Mat& keys, const Mat& output) {
    HWY_DYNAMIC_DISPATCH(bisectTile)(side, keys, output);
}

}  // namespace cv::oclfilters
#endif
