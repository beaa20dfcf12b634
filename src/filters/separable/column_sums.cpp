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

template <class Sample>
void sumSharedRowsOf(const cpu::WeightedSum<float>& sum, float* out, size_t pitch, size_t count) {
    std::vector<float> padded(sum.weights.size() + 2 * (ROWS - 1));
    std::copy(sum.weights.begin(), sum.weights.end(), padded.begin() + ROWS - 1);
    const float* weights = padded.data() + ROWS - 1;
    const void* const* rows = sum.rows.data();
    const size_t rowCount = sum.rows.size();

    // Two vectors in four rows make the eight chains that cover the latency of two FMA units.
    forEachVectorGroup<float, 2>(count, [=](auto d, auto vectors, size_t at) HWY_ATTR {
        constexpr size_t VECTORS = decltype(vectors)::value;
        auto sums = zeroVectors<ROWS * VECTORS>(d);
        for (size_t input = 0; input < rowCount; ++input) {
            const Sample* samples = static_cast<const Sample*>(rows[input]) + at;
            HWY_UNROLL(2)
            for (size_t v = 0; v < VECTORS; ++v) {
                const auto values = loadAsFloats(d, samples + v * hn::Lanes(d));
                HWY_UNROLL(4)
                for (size_t row = 0; row < ROWS; ++row) {
                    auto& chain = sums[v * ROWS + row];
                    chain = fusedMulAdd(d, hn::Set(d, *(weights + input - row)), values, chain);
                }
            }
        }
        HWY_UNROLL(8)
        for (size_t i = 0; i < ROWS * VECTORS; ++i) {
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
