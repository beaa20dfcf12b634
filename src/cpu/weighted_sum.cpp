#include "cpu/weighted_sum.hpp"

#include "cpu/convert.hpp"
#include "cpu/depth.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "cpu/weighted_sum.cpp"
#include <hwy/foreach_target.h>

#include "cpu/simd-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace cv::oclfilters::HWY_NAMESPACE {
namespace {

/// Eight independent chains cover the latency of two FMA units.
constexpr size_t CHAINS = 8;

template <class In, size_t VECTORS, class D>
HWY_INLINE auto sumBlock(D d, const void* const* rows, const float* weights, size_t begin,
                         size_t end, size_t at) {
    auto sums = zeroVectors<VECTORS>(d);
    for (size_t tap = begin; tap < end; ++tap) {
        const In* row = static_cast<const In*>(rows[tap]) + at;
        const auto weight = hn::Set(d, weights[tap]);
        HWY_UNROLL(8)
        for (size_t v = 0; v < VECTORS; ++v) {
            sums[v] = fusedMulAdd(d, weight, loadAsFloats(d, row + v * hn::Lanes(d)), sums[v]);
        }
    }
    return sums;
}

template <class In, class Out>
void evaluateRow(const cpu::WeightedSum<float>& sum, Out* out, size_t count) {
    // Copies, because the compiler must assume that a store to `out` changes `sum`.
    const void* const* rows = sum.rows.data();
    const float* weights = sum.weights.data();
    const size_t* ends = sum.blockEnds.data();
    const size_t blocks = sum.blockEnds.size();
    const float delta = sum.delta;
    const auto upcoming = sum.upcoming;

    forEachVectorGroup<float, CHAINS>(count, [=](auto d, auto vectors, size_t at) HWY_ATTR {
        constexpr size_t VECTORS = decltype(vectors)::value;
        upcoming.fetch(out, at, vectors * hn::Lanes(d));
        auto totals = sumBlock<In, VECTORS>(d, rows, weights, 0, ends[0], at);
        HWY_UNROLL(8)
        for (auto& total : totals) {
            total = hn::Add(hn::Set(d, delta), total);
        }
        for (size_t block = 1; block < blocks; ++block) {
            const auto sums =
                sumBlock<In, VECTORS>(d, rows, weights, ends[block - 1], ends[block], at);
            HWY_UNROLL(8)
            for (size_t v = 0; v < VECTORS; ++v) {
                totals[v] = hn::Add(totals[v], sums[v]);
            }
        }

        storeAsSamples(d, totals, out + at);
    });
}

/// Drops the fraction of unsigned sums. Ties go to even, as those of floats do.
template <class D>
HWY_INLINE hn::Vec<D> withoutFraction(D d, hn::Vec<D> sums, int bits) {
    const hn::RebindToUnsigned<D> u;
    const auto exact = hn::BitCast(u, sums);
    const auto odd = hn::And(hn::ShiftRightSame(exact, bits), hn::Set(u, 1));
    const auto bias = hn::Add(hn::Set(u, (1 << (bits - 1)) - 1), odd);
    return hn::BitCast(d, hn::ShiftRightSame(hn::Add(exact, bias), bits));
}

template <class D, class In>
HWY_INLINE hn::Vec<D> loadAsShorts(D d, const In* from) {
    if constexpr (std::is_same_v<In, int16_t>) {
        return hn::LoadU(d, from);
    } else {
        return hn::PromoteTo(d, hn::LoadU(hn::Rebind<In, D>(), from));
    }
}

/// Integer sums give the same result in any order, so this ignores `blockEnds`.
template <class In, class Out>
void evaluateExactRow(const cpu::WeightedSum<int16_t>& sum, Out* out, size_t count) {
    const void* const* rows = sum.rows.data();
    const int16_t* weights = sum.weights.data();
    const size_t taps = sum.weights.size();
    const int16_t delta = sum.delta;
    const auto upcoming = sum.upcoming;
    const int fractionBits = sum.fractionBits;

    forEachVectorGroup<int16_t, CHAINS>(count, [=](auto d, auto vectors, size_t at) HWY_ATTR {
        upcoming.fetch(out, at, vectors * hn::Lanes(d));
        std::array<hn::Vec<decltype(d)>, decltype(vectors)::value> totals;
        totals.fill(hn::Set(d, delta));
        for (size_t tap = 0; tap < taps; ++tap) {
            const In* row = static_cast<const In*>(rows[tap]) + at;
            const auto weight = hn::Set(d, weights[tap]);
            HWY_UNROLL(8)
            for (size_t v = 0; v < totals.size(); ++v) {
                const auto samples = loadAsShorts(d, row + v * hn::Lanes(d));
                totals[v] = hn::Add(totals[v], hn::Mul(weight, samples));
            }
        }
        const hn::Rebind<Out, decltype(d)> to;
        HWY_UNROLL(8)
        for (size_t v = 0; v < totals.size(); ++v) {
            if constexpr (std::is_same_v<Out, int16_t>) {
                hn::StoreU(totals[v], to, out + at + v * hn::Lanes(d));
            } else {
                const auto whole =
                    fractionBits > 0 ? withoutFraction(d, totals[v], fractionBits) : totals[v];
                hn::StoreU(hn::DemoteTo(to, whole), to, out + at + v * hn::Lanes(d));
            }
        }
    });
}

template <class D, class In>
HWY_INLINE hn::Vec<D> loadAsDoubles(D d, const In* from) {
    const auto samples = hn::LoadU(hn::Rebind<In, D>(), from);
    if constexpr (std::is_same_v<In, double>) {
        return samples;
    } else {
        return hn::PromoteTo(d, toFloats(hn::Rebind<float, D>(), samples));
    }
}

template <class In>
void evaluateRowOfDoubles(const cpu::WeightedSum<double>& sum, double* out, size_t count) {
    const void* const* rows = sum.rows.data();
    const double* weights = sum.weights.data();
    const size_t taps = sum.rows.size();
    const double delta = sum.delta;

    forEachVectorGroup<double, CHAINS>(count, [=](auto d, auto vectors, size_t at) HWY_ATTR {
        auto totals = zeroVectors<decltype(vectors)::value>(d);
        for (size_t tap = 0; tap < taps; ++tap) {
            const In* row = static_cast<const In*>(rows[tap]) + at;
            const auto weight = hn::Set(d, weights[tap]);
            HWY_UNROLL(8)
            for (size_t v = 0; v < totals.size(); ++v) {
                totals[v] =
                    hn::Add(totals[v], hn::Mul(weight, loadAsDoubles(d, row + v * hn::Lanes(d))));
            }
        }
        HWY_UNROLL(8)
        for (size_t v = 0; v < totals.size(); ++v) {
            hn::StoreU(hn::Add(totals[v], hn::Set(d, delta)), d, out + at + v * hn::Lanes(d));
        }
    });
}

}  // namespace

void evaluateDoubles(const cpu::WeightedSum<double>& sum, int rowDepth, double* out, size_t count) {
    cpu::withSample(rowDepth, [&](auto sample) HWY_ATTR {
        evaluateRowOfDoubles<decltype(sample)>(sum, out, count);
    });
}

void evaluateShorts(const cpu::WeightedSum<int16_t>& sum, int rowDepth, void* out, int outDepth,
                    size_t count) {
    if (outDepth == CV_8U) {
        CV_DbgAssert(rowDepth == CV_16S);
        evaluateExactRow<int16_t>(sum, static_cast<uint8_t*>(out), count);
    } else if (rowDepth == CV_8U) {
        evaluateExactRow<uint8_t>(sum, static_cast<int16_t*>(out), count);
    } else {
        evaluateExactRow<int16_t>(sum, static_cast<int16_t*>(out), count);
    }
}

void evaluateFloats(const cpu::WeightedSum<float>& sum, int rowDepth, void* out, int outDepth,
                    size_t count) {
    if (outDepth == CV_32F) {
        cpu::withNativeSample(rowDepth, [&](auto in) HWY_ATTR {
            evaluateRow<decltype(in)>(sum, static_cast<float*>(out), count);
        });
    } else {
        CV_DbgAssert(rowDepth == CV_32F);
        cpu::withNativeSample(outDepth, [&](auto sample) HWY_ATTR {
            evaluateRow<float>(sum, static_cast<decltype(sample)*>(out), count);
        });
    }
}

}  // namespace cv::oclfilters::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace cv::oclfilters {

HWY_EXPORT(evaluateShorts);
HWY_EXPORT(evaluateFloats);
HWY_EXPORT(evaluateDoubles);

void cpu::evaluate(const WeightedSum<int16_t>& sum, int rowDepth, void* out, int outDepth,
                   size_t count) {
    HWY_DYNAMIC_DISPATCH(evaluateShorts)(sum, rowDepth, out, outDepth, count);
}

void cpu::evaluate(const WeightedSum<float>& sum, int rowDepth, void* out, int outDepth,
                   size_t count) {
    HWY_DYNAMIC_DISPATCH(evaluateFloats)(sum, rowDepth, out, outDepth, count);
}

// No device computes in doubles, and they need no blocks to stay accurate.
void cpu::evaluate(const WeightedSum<double>& sum, int rowDepth, void* out, int outDepth,
                   size_t count) {
    if (outDepth == CV_64F) {
        return HWY_DYNAMIC_DISPATCH(evaluateDoubles)(sum, rowDepth, static_cast<double*>(out),
                                                     count);
    }
    std::vector<double> totals(count);
    HWY_DYNAMIC_DISPATCH(evaluateDoubles)(sum, rowDepth, totals.data(), count);
    narrow(totals.data(), out, outDepth, count);
}

}  // namespace cv::oclfilters
#endif
