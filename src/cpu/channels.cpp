#include "cpu/channels.hpp"

#include "cpu/convert.hpp"
#include "cpu/depth.hpp"
#include "cpu/prefetch.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "cpu/channels.cpp"
#include <hwy/foreach_target.h>

#include "cpu/simd-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace cv::oclfilters::HWY_NAMESPACE {
namespace {

/// Prefetches pixels that a later call will need. Callers alternate these loops with other work on
/// short runs, so the processor's own prefetcher does not keep up.
template <size_t BYTES>
HWY_INLINE void prefetchLater(const void* pixels) {
    constexpr size_t AHEAD = 3072;
    cpu::prefetch(pixels, AHEAD, BYTES);
}

template <size_t CHANNELS, class Bits>
void splitPacked(const Bits* pixels, void* const* channels, size_t count) {
    std::array<void*, CHANNELS> to{};
    std::copy_n(channels, CHANNELS, to.begin());
    forEachVector<Bits>(count, [=](auto d, size_t i) HWY_ATTR {
        std::array<hn::Vec<decltype(d)>, 4> v;
        prefetchLater<CHANNELS * sizeof v[0]>(pixels + CHANNELS * i);
        if constexpr (CHANNELS == 2) {
            hn::LoadInterleaved2(d, pixels + 2 * i, v[0], v[1]);
        } else if constexpr (CHANNELS == 3) {
            hn::LoadInterleaved3(d, pixels + 3 * i, v[0], v[1], v[2]);
        } else {
            hn::LoadInterleaved4(d, pixels + 4 * i, v[0], v[1], v[2], v[3]);
        }
        HWY_UNROLL(4)
        for (size_t channel = 0; channel < CHANNELS; ++channel) {
            hn::StoreU(v[channel], d, static_cast<Bits*>(to[channel]) + i);
        }
    });
}

template <size_t CHANNELS, class Bits>
void mergePacked(const void* const* channels, Bits* pixels, size_t count) {
    std::array<const void*, CHANNELS> from{};
    std::copy_n(channels, CHANNELS, from.begin());
    forEachVector<Bits>(count, [=](auto d, size_t i) HWY_ATTR {
        const auto at = [&](int channel) HWY_ATTR {
            return hn::LoadU(d, static_cast<const Bits*>(from[channel]) + i);
        };
        prefetchLater<CHANNELS * sizeof at(0)>(pixels + CHANNELS * i);
        if constexpr (CHANNELS == 2) {
            hn::StoreInterleaved2(at(0), at(1), d, pixels + 2 * i);
        } else if constexpr (CHANNELS == 3) {
            hn::StoreInterleaved3(at(0), at(1), at(2), d, pixels + 3 * i);
        } else {
            hn::StoreInterleaved4(at(0), at(1), at(2), at(3), d, pixels + 4 * i);
        }
    });
}

}  // namespace

void splitBits(const void* pixels, int type, void* const* channels, size_t count) {
    cpu::withBits(CV_MAT_DEPTH(type), [&](auto bits) HWY_ATTR {
        using Bits = decltype(bits);
        const auto* samples = static_cast<const Bits*>(pixels);
        switch (const size_t stride = CV_MAT_CN(type)) {
        case 1:
            std::copy_n(samples, count, static_cast<Bits*>(channels[0]));
            return;
        case 2:
            return splitPacked<2>(samples, channels, count);
        case 3:
            return splitPacked<3>(samples, channels, count);
        case 4:
            return splitPacked<4>(samples, channels, count);
        default:
            for (size_t channel = 0; channel < stride; ++channel) {
                for (size_t i = 0; i < count; ++i) {
                    static_cast<Bits*>(channels[channel])[i] = samples[i * stride + channel];
                }
            }
        }
    });
}

void mergeBits(const void* const* channels, void* pixels, int type, size_t count) {
    cpu::withBits(CV_MAT_DEPTH(type), [&](auto bits) HWY_ATTR {
        using Bits = decltype(bits);
        auto* samples = static_cast<Bits*>(pixels);
        switch (const size_t stride = CV_MAT_CN(type)) {
        case 1:
            std::copy_n(static_cast<const Bits*>(channels[0]), count, samples);
            return;
        case 2:
            return mergePacked<2>(channels, samples, count);
        case 3:
            return mergePacked<3>(channels, samples, count);
        case 4:
            return mergePacked<4>(channels, samples, count);
        default:
            for (size_t channel = 0; channel < stride; ++channel) {
                for (size_t i = 0; i < count; ++i) {
                    samples[i * stride + channel] = static_cast<const Bits*>(channels[channel])[i];
                }
            }
        }
    });
}

}  // namespace cv::oclfilters::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace cv::oclfilters {

HWY_EXPORT(splitBits);
HWY_EXPORT(mergeBits);

void cpu::splitChannels(const void* pixels, int type, void* const* channels, size_t count) {
    HWY_DYNAMIC_DISPATCH(splitBits)(pixels, type, channels, count);
}

void cpu::mergeChannels(const void* const* channels, void* pixels, int type, size_t count) {
    HWY_DYNAMIC_DISPATCH(mergeBits)(channels, pixels, type, count);
}

void cpu::narrowChannels(const float* const* channels, void* pixels, int type, size_t count) {
    const size_t channelCount = CV_MAT_CN(type);
    if (channelCount == 1) {
        return narrow(channels[0], pixels, type, count);
    }
    const bool isFloat = CV_MAT_DEPTH(type) == CV_32F;
    AutoBuffer<uint16_t, 4096> samples(isFloat ? 0 : channelCount * count);
    AutoBuffer<const void*, 4> rows(channelCount);
    for (size_t i = 0; i < channelCount; ++i) {
        rows[i] = channels[i];
        if (!isFloat) {
            narrow(channels[i], &samples[i * count], CV_MAT_DEPTH(type), count);
            rows[i] = &samples[i * count];
        }
    }
    mergeChannels(rows.data(), pixels, type, count);
}

}  // namespace cv::oclfilters
#endif
