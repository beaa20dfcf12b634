// The vector side of rank_keys.hpp. Included once per target.
#if defined(OCLFILTERS_CPU_RANK_KEYS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef OCLFILTERS_CPU_RANK_KEYS_INL
#undef OCLFILTERS_CPU_RANK_KEYS_INL
#else
#define OCLFILTERS_CPU_RANK_KEYS_INL
#endif

#include "cpu/simd-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace cv::oclfilters::HWY_NAMESPACE {

/// Turns keys back into the bits of their samples. Keys of 8 or 16 bits are integer samples, and
/// stay as they are. A negative float gets smaller as its magnitude bits grow, so its key has those
/// bits flipped. Flipping them again restores it.
template <class D>
HWY_INLINE hn::Vec<D> samplesOf([[maybe_unused]] D d, hn::Vec<D> keys) {
    using Key = hn::TFromD<D>;
    if constexpr (sizeof(Key) < sizeof(float)) {
        return keys;
    } else {
        const auto magnitude = hn::Set(d, std::numeric_limits<Key>::max());
        return hn::Xor(keys, hn::And(hn::BroadcastSignBit(keys), magnitude));
    }
}

/// Every NaN gets the largest key, which has the bits of a NaN itself.
template <class D>
HWY_INLINE hn::Vec<D> keysOfFloats(D d, hn::Vec<D> bits) {
    using Key = hn::TFromD<D>;
    constexpr Key INFINITY_BITS = sizeof(Key) == 4 ? 0x7f800000 : 0x7ff0000000000000;
    const auto largest = hn::Set(d, std::numeric_limits<Key>::max());
    const auto isNan = hn::Gt(hn::And(bits, largest), hn::Set(d, INFINITY_BITS));
    return hn::IfThenElse(isNan, largest, samplesOf(d, bits));
}

}  // namespace cv::oclfilters::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
