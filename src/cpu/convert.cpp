#include "cpu/convert.hpp"

#include "cpu/depth.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "cpu/convert.cpp"
#include <hwy/foreach_target.h>

#include "cpu/simd-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace cv::oclfilters::HWY_NAMESPACE {

void widenToShorts(const uint8_t* bytes, int16_t* values, size_t count) {
    forEachVector<int16_t>(count, [=](auto d, size_t i) HWY_ATTR {
        const hn::Rebind<uint8_t, decltype(d)> in;
        hn::StoreU(hn::PromoteTo(d, hn::LoadU(in, bytes + i)), d, values + i);
    });
}

void widenToFloats(const void* samples, int depth, float* values, size_t count) {
    cpu::withNativeSample(depth, [=](auto sample) HWY_ATTR {
        const auto* from = static_cast<const decltype(sample)*>(samples);
        forEachVector<float>(count, [=](auto d, size_t i) HWY_ATTR {
            hn::StoreU(loadAsFloats(d, from + i), d, values + i);
        });
    });
}

void widenToDoubles(const void* samples, int depth, double* __restrict values, size_t count) {
    cpu::withSample(depth, [=](auto sample) HWY_ATTR {
        const auto* from = static_cast<const decltype(sample)*>(samples);
        for (size_t i = 0; i < count; ++i) {
            values[i] = from[i];
        }
    });
}

void narrowFloats(const float* values, void* samples, int depth, size_t count, cpu::Ties ties) {
    cpu::withNativeSample(depth, [=](auto sample) HWY_ATTR {
        auto* to = static_cast<decltype(sample)*>(samples);
        forEachVectorGroup<float, 4>(count, [=](auto d, auto vectors, size_t at) HWY_ATTR {
            auto group = zeroVectors<decltype(vectors)::value>(d);
            HWY_UNROLL(4)
            for (size_t v = 0; v < group.size(); ++v) {
                group[v] = hn::LoadU(d, values + at + v * hn::Lanes(d));
                group[v] = ties == cpu::Ties::UP ? roundedWithTiesUp(d, group[v]) : group[v];
            }
            storeAsSamples(d, group, to + at);
        });
    });
}

}  // namespace cv::oclfilters::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace cv::oclfilters {

HWY_EXPORT(widenToShorts);
HWY_EXPORT(widenToFloats);
HWY_EXPORT(widenToDoubles);
HWY_EXPORT(narrowFloats);

void cpu::widen(const void* samples, [[maybe_unused]] int depth, int16_t* values, size_t count) {
    CV_DbgAssert(depth == CV_8U);
    HWY_DYNAMIC_DISPATCH(widenToShorts)(static_cast<const uint8_t*>(samples), values, count);
}

void cpu::widen(const void* samples, int depth, float* values, size_t count) {
    HWY_DYNAMIC_DISPATCH(widenToFloats)(samples, depth, values, count);
}

void cpu::widen(const void* samples, int depth, double* values, size_t count) {
    HWY_DYNAMIC_DISPATCH(widenToDoubles)(samples, depth, values, count);
}

void cpu::narrow(const float* values, void* samples, int depth, size_t count, Ties ties) {
    HWY_DYNAMIC_DISPATCH(narrowFloats)(values, samples, depth, count, ties);
}

void cpu::narrow(const double* values, void* samples, int depth, size_t count, Ties ties) {
    withSample(depth, [&](auto sample) {
        std::transform(
            values, values + count, static_cast<decltype(sample)*>(samples), [&](double value) {
                return toSample<decltype(sample)>(ties == Ties::UP ? std::floor(value + 0.5)
                                                                   : value);
            });
    });
}

}  // namespace cv::oclfilters
#endif
