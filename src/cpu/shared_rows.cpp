#include "cpu/shared_rows.hpp"

#include "cpu/depth.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "cpu/shared_rows.cpp"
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
    HWY_UNROLL(4)
    for (size_t v = 0; v < std::tuple_size_v<Sums> / ROWS; ++v) {
        const auto values = loadAsFloats(d, samples + v * hn::Lanes(d));
        HWY_UNROLL(4)
        for (size_t row = FIRST; row <= LAST; ++row) {
            auto& chain = sums[v * ROWS + row];
            chain = fusedMulAdd(d, hn::Set(d, *(weight - (row - FIRST))), values, chain);
        }
    }
}

/// Adds one column of the kernel. `row(i)` gives the samples of the i-th input row.
template <class D, class Row, class Sums>
HWY_INLINE void addColumn(D d, const Row& row, const float* weights, size_t taps, Sums& sums) {
    static_assert(ROWS == 4);
    addRow<0, 0>(d, row(0), weights, sums);
    addRow<0, 1>(d, row(1), weights + 1, sums);
    addRow<0, 2>(d, row(2), weights + 2, sums);
    for (size_t input = 3; input < taps; ++input) {
        addRow<0, 3>(d, row(input), weights + input, sums);
    }
    addRow<1, 3>(d, row(taps), weights + taps - 1, sums);
    addRow<2, 3>(d, row(taps + 1), weights + taps - 1, sums);
    addRow<3, 3>(d, row(taps + 2), weights + taps - 1, sums);
}

template <class Sample>
void sumSharedRowsOf(const cpu::WeightedSum<float>& sum, float* out, size_t pitch, size_t count,
                     size_t columnStride) {
    // Copies, because the compiler must assume that a store to `out` changes `sum`.
    const float* weights = sum.weights.data();
    const void* const* rows = sum.rows.data();
    const size_t taps = sum.rows.size() - (ROWS - 1);
    const size_t* ends = sum.blockEnds.data();
    const size_t blocks = sum.blockEnds.size();
    const float delta = sum.delta;

    // The sums take half of the registers, of which AVX-512 has 32 and AVX2 has 16.
    constexpr size_t VECTORS = hn::MaxLanes(hn::ScalableTag<float>()) == 16 ? 4 : 2;
    forEachVectorGroup<float, VECTORS>(count, [=](auto d, auto vectors, size_t at) HWY_ATTR {
        constexpr size_t CHAINS = ROWS * decltype(vectors)::value;
        for (size_t block = 0, tap = 0, x = at; block < blocks; ++block) {
            auto sums = zeroVectors<CHAINS>(d);
            for (; tap < ends[block]; tap += taps, x += columnStride) {
                const auto row = [=](size_t i) { return static_cast<const Sample*>(rows[i]) + x; };
                addColumn(d, row, weights + tap, taps, sums);
            }
            HWY_UNROLL(16)
            for (size_t i = 0; i < CHAINS; ++i) {
                float* total = out + i % ROWS * pitch + at + i / ROWS * hn::Lanes(d);
                hn::StoreU(hn::Add(block == 0 ? hn::Set(d, delta) : hn::LoadU(d, total), sums[i]),
                           d, total);
            }
        }
    });
}

}  // namespace

void sumSharedFloatRows(const cpu::WeightedSum<float>& sum, int rowDepth, float* out, size_t pitch,
                        size_t count, size_t columnStride) {
    cpu::withNativeSample(rowDepth, [&](auto sample) HWY_ATTR {
        sumSharedRowsOf<decltype(sample)>(sum, out, pitch, count, columnStride);
    });
}

}  // namespace cv::oclfilters::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace cv::oclfilters {

HWY_EXPORT(sumSharedFloatRows);

void cpu::sumSharedRows(const WeightedSum<float>& sum, int rowDepth, float* out, size_t pitch,
                        size_t count, size_t columnStride) {
    HWY_DYNAMIC_DISPATCH(sumSharedFloatRows)(sum, rowDepth, out, pitch, count, columnStride);
}

}  // namespace cv::oclfilters
#endif
