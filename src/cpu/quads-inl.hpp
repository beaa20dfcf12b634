// Moves quads of 32-bit words between memory and four vectors. Included once per target.
#if defined(OCLFILTERS_CPU_QUADS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef OCLFILTERS_CPU_QUADS_INL
#undef OCLFILTERS_CPU_QUADS_INL
#else
#define OCLFILTERS_CPU_QUADS_INL
#endif

#include <cstring>

#include "cpu/simd-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace cv::oclfilters::HWY_NAMESPACE {

/// Four vectors that hold one quad for each lane. Lane i of vector k is word k of quad i.
template <class D>
using Quads = std::array<hn::Vec<D>, 4>;

#if HWY_TARGET == HWY_SCALAR

template <class D, class PlaceOf>
HWY_INLINE Quads<D> gatherQuads(D d, const PlaceOf& placeOf) {
    std::array<hn::TFromD<D>, 4> quad{};
    std::memcpy(quad.data(), placeOf(0), sizeof quad);
    return {hn::Set(d, quad[0]), hn::Set(d, quad[1]), hn::Set(d, quad[2]), hn::Set(d, quad[3])};
}

template <class D, class PlaceOf>
HWY_INLINE void scatterQuads(D d, const Quads<D>& quads, const PlaceOf& placeOf) {
    for (size_t i = 0; i < quads.size(); ++i) {
        hn::StoreU(quads[i], d, placeOf(0) + i);
    }
}

#else

/// Transposes each block of four lanes by itself.
template <class D>
HWY_INLINE Quads<D> transposedBlocks(D d, const Quads<D>& v) {
    const hn::Repartition<uint64_t, D> pairs;
    const auto ab0 = hn::BitCast(pairs, hn::InterleaveLower(d, v[0], v[1]));
    const auto ab1 = hn::BitCast(pairs, hn::InterleaveUpper(d, v[0], v[1]));
    const auto cd0 = hn::BitCast(pairs, hn::InterleaveLower(d, v[2], v[3]));
    const auto cd1 = hn::BitCast(pairs, hn::InterleaveUpper(d, v[2], v[3]));
    return {hn::BitCast(d, hn::InterleaveLower(pairs, ab0, cd0)),
            hn::BitCast(d, hn::InterleaveUpper(pairs, ab0, cd0)),
            hn::BitCast(d, hn::InterleaveLower(pairs, ab1, cd1)),
            hn::BitCast(d, hn::InterleaveUpper(pairs, ab1, cd1))};
}

/// Loads the quads numbered first, first + 4 and so on into the 16-byte blocks of one vector.
template <class D, class PlaceOf>
HWY_INLINE hn::Vec<D> loadBlocks(D d, const PlaceOf& placeOf, size_t first) {
    if constexpr (hn::MaxLanes(D()) == 4) {
        const auto* bytes = reinterpret_cast<const uint8_t*>(placeOf(first));
        return hn::BitCast(d, hn::LoadU(hn::Repartition<uint8_t, D>(), bytes));
    } else {
        const hn::Half<D> half;
        return hn::Combine(d, loadBlocks(half, placeOf, first + hn::Lanes(half)),
                           loadBlocks(half, placeOf, first));
    }
}

template <class D, class PlaceOf>
HWY_INLINE void storeBlocks(D d, hn::Vec<D> blocks, const PlaceOf& placeOf, size_t first) {
    if constexpr (hn::MaxLanes(D()) == 4) {
        hn::StoreU(blocks, d, placeOf(first));
    } else {
        const hn::Half<D> half;
        storeBlocks(half, hn::LowerHalf(half, blocks), placeOf, first);
        storeBlocks(half, hn::UpperHalf(half, blocks), placeOf, first + hn::Lanes(half));
    }
}

/// Each lane reads the 16 bytes at `placeOf(lane)`, which need not be aligned. It takes one load
/// for each lane, where four gathers would take four.
template <class D, class PlaceOf>
HWY_INLINE Quads<D> gatherQuads(D d, const PlaceOf& placeOf) {
    return transposedBlocks(d, {loadBlocks(d, placeOf, 0), loadBlocks(d, placeOf, 1),
                                loadBlocks(d, placeOf, 2), loadBlocks(d, placeOf, 3)});
}

template <class D, class PlaceOf>
HWY_INLINE void scatterQuads(D d, const Quads<D>& quads, const PlaceOf& placeOf) {
    const Quads<D> blocks = transposedBlocks(d, quads);
    HWY_UNROLL(4)
    for (size_t i = 0; i < blocks.size(); ++i) {
        storeBlocks(d, blocks[i], placeOf, i);
    }
}

#endif

}  // namespace cv::oclfilters::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
