#include "filters/box/prefix_sums.hpp"

#include "cpu/constant.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "filters/box/prefix_sums.cpp"
#include <hwy/foreach_target.h>

#include "cpu/simd-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace cv::oclfilters::HWY_NAMESPACE {
namespace {

template <class D>
HWY_INLINE hn::Vec<D> loadAsPrefixes(D d, const int* values) {
    const auto bits = hn::LoadU(hn::Rebind<int, D>(), values);
    if constexpr (sizeof(hn::TFromD<D>) == sizeof(int)) {
        return hn::BitCast(d, bits);
    } else {
        return hn::BitCast(d, hn::PromoteTo(hn::RebindToSigned<D>(), bits));
    }
}

/// Each lane takes the one that `from(lane)` names.
template <class D, class From>
HWY_INLINE auto permutation(D d, const From& from) {
    std::array<hn::TFromD<D>, hn::MaxLanes(D())> lanes{};
    for (size_t lane = 0; lane < lanes.size(); ++lane) {
        lanes[lane] = from(lane);
    }
    return hn::SetTableIndices(d, lanes.data());
}

/// Each lane adds the lane BACK before it, then the one twice as far back, and so on below LIMIT.
template <size_t BACK, size_t LIMIT, class D>
HWY_INLINE hn::Vec<D> withEarlierLanes([[maybe_unused]] D d, hn::Vec<D> sums) {
    if constexpr (BACK >= LIMIT) {
        return sums;
    } else {
        const auto earlier = hn::TableLookupLanes(
            sums, permutation(d, [](size_t lane) { return std::max(lane, BACK) - BACK; }));
        return withEarlierLanes<2 * BACK, LIMIT>(
            d, hn::Add(sums, hn::IfThenZeroElse(hn::FirstN(d, BACK), earlier)));
    }
}

/// A vector takes as many whole pixels as it holds. Its other lanes spill into the next pixel,
/// whose own store comes later and overwrites them.
template <size_t CHANNELS, class Prefix>
void sumWholePixels(const int* values, size_t count, Prefix* prefixes,
                    std::array<cpu::Upcoming, 2> upcoming) {
    const hn::ScalableTag<Prefix> d;
    constexpr size_t STRIDE = hn::MaxLanes(d) / CHANNELS * CHANNELS;
    constexpr size_t BATCH = cpu::PREFIX_BATCH / STRIDE * STRIDE;
    const auto lastPixel =
        permutation(d, [](size_t lane) { return STRIDE - CHANNELS + lane % CHANNELS; });
    auto before = hn::Zero(d);
    for (size_t start = 0; start < count; start += BATCH) {
        for (const cpu::Upcoming& next : upcoming) {
            cpu::prefetch(next.row, start * next.sampleBytes);
        }
        HWY_UNROLL(4)
        for (size_t at = start; at < start + BATCH; at += STRIDE) {
            const auto sums = withEarlierLanes<CHANNELS, STRIDE>(d, loadAsPrefixes(d, values + at));
            hn::StoreU(hn::Add(before, sums), d, prefixes + at + CHANNELS);
            before =
                hn::Add(before, STRIDE == CHANNELS ? sums : hn::TableLookupLanes(sums, lastPixel));
        }
    }
}

/// Goes along the row once for each vector of channels. The last ones go first, since their spare
/// lanes spill into the next pixel.
template <class D>
void sumChannelsInTurn(D d, const int* values, size_t count, size_t channels,
                       hn::TFromD<D>* prefixes) {
    for (size_t part = (channels - 1) / hn::Lanes(d) + 1; part-- > 0;) {
        auto sums = hn::Zero(d);
        HWY_UNROLL(4)
        for (size_t at = part * hn::Lanes(d); at < count; at += channels) {
            sums = hn::Add(sums, loadAsPrefixes(d, values + at));
            hn::StoreU(sums, d, prefixes + at + channels);
        }
    }
}

template <class Prefix>
void sumPrefixesOf(const int* values, size_t count, size_t channels, Prefix* prefixes,
                   std::array<cpu::Upcoming, 2> upcoming) {
    cpu::withConstant<1, 2, 3, 4>(channels, [&](auto common) HWY_ATTR {
        if constexpr (common() > 0 && common() <= hn::MaxLanes(hn::ScalableTag<Prefix>())) {
            sumWholePixels<common()>(values, count, prefixes, upcoming);
        } else {
            sumChannelsInTurn(hn::CappedTag<Prefix, 4>(), values, count, channels, prefixes);
        }
    });
}

}  // namespace

void sumNarrowPrefixes(const int* values, size_t count, size_t channels, uint32_t* prefixes,
                       std::array<cpu::Upcoming, 2> upcoming) {
    sumPrefixesOf(values, count, channels, prefixes, upcoming);
}

void sumWidePrefixes(const int* values, size_t count, size_t channels, uint64_t* prefixes,
                     std::array<cpu::Upcoming, 2> upcoming) {
    sumPrefixesOf(values, count, channels, prefixes, upcoming);
}

}  // namespace cv::oclfilters::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace cv::oclfilters {

HWY_EXPORT(sumNarrowPrefixes);
HWY_EXPORT(sumWidePrefixes);

void cpu::sumPrefixes(const int* values, size_t count, size_t channels, uint32_t* prefixes,
                      std::array<Upcoming, 2> upcoming) {
    HWY_DYNAMIC_DISPATCH(sumNarrowPrefixes)(values, count, channels, prefixes, upcoming);
}

void cpu::sumPrefixes(const int* values, size_t count, size_t channels, uint64_t* prefixes,
                      std::array<Upcoming, 2> upcoming) {
    HWY_DYNAMIC_DISPATCH(sumWidePrefixes)(values, count, channels, prefixes, upcoming);
}

}  // namespace cv::oclfilters
#endif
