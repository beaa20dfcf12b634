#include "filters/separable/column_sums.hpp"

#include "cpu/depth.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "filters/separable/column_sums.cpp"
#include <hwy/foreach_target.h>

#include "cpu/simd-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace cv::oclfilters::HWY_NAMESPACE {
namespace {

constexpr size_t ROWS = cpu::SHARED_ROWS;

/// Adds one input row to the output rows from FIRST to LAST, whose windows hold it. `weight` is its
/// weight for row FIRST, and each later row takes the weight before.
template <size_t FIRST, size_t LAST, class D, class Sample, class Sums>
HWY_INLINE void addRow(D d, const Sample* samples, const float* weight, Sums& sums) {
    HWY_UNROLL(2)
    for (size_t v = 0; v < std::tuple_size_v<Sums> / ROWS; ++v) {
        const auto values = loadAsFloats(d, samples + v * hn::Lanes(d));
        HWY_UNROLL(4)
        for (size_t row = FIRST; row <= LAST; ++row) {
            auto& chain = sums[v * ROWS + row];
            chain = fusedMulAdd(d, hn::Set(d, *(weight - (row - FIRST))), values, chain);
        }
    }
}

template <class Sample>
void sumSharedRowsOf(const cpu::WeightedSum<float>& sum, float* out, size_t pitch, size_t count) {
    static_assert(ROWS == 4);
    const float* weights = sum.weights.data();
    const void* const* rows = sum.rows.data();
    const size_t taps = sum.weights.size();

    // Two vectors in four rows make the eight chains that cover the latency of two FMA units.
    forEachVectorGroup<float, 2>(count, [=](auto d, auto vectors, size_t at) HWY_ATTR {
        constexpr size_t CHAINS = ROWS * decltype(vectors)::value;
        const auto row = [=](size_t input) { return static_cast<const Sample*>(rows[input]) + at; };
        auto sums = zeroVectors<CHAINS>(d);
        addRow<0, 0>(d, row(0), weights, sums);
        addRow<0, 1>(d, row(1), weights + 1, sums);
        addRow<0, 2>(d, row(2), weights + 2, sums);
        for (size_t input = 3; input < taps; ++input) {
            addRow<0, 3>(d, row(input), weights + input, sums);
        }
        addRow<1, 3>(d, row(taps), weights + taps - 1, sums);
        addRow<2, 3>(d, row(taps + 1), weights + taps - 1, sums);
        addRow<3, 3>(d, row(taps + 2), weights + taps - 1, sums);
        HWY_UNROLL(8)
        for (size_t i = 0; i < CHAINS; ++i) {
            hn::StoreU(sums[i], d, out + i % ROWS * pitch + at + i / ROWS * hn::Lanes(d));
        }
    });
}

}  // namespace

void sumSharedFloatRows(const cpu::WeightedSum<float>& sum, int rowDepth, float* out, size_t pitch,
                        size_t count) {
    cpu::withNativeSample(rowDepth, [&](auto sample) HWY_ATTR {
        sumSharedRowsOf<decltype(sample)>(sum, out, pitch, count);
    });
}

}  // namespace cv::oclfilters::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace cv::oclfilters {

HWY_EXPORT(sumSharedFloatRows);

void cpu::sumSharedRows(const WeightedSum<float>& sum, int rowDepth, float* out, size_t pitch,
                        size_t count) {
    HWY_DYNAMIC_DISPATCH(sumSharedFloatRows)(sum, rowDepth, out, pitch, count);
}

}  // namespace cv::oclfilters
#endif
