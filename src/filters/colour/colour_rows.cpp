#include "filters/colour/colour_rows.hpp"

#include <cstring>

#include "cpu/bordered_line.hpp"
#include "cpu/depth.hpp"
#include "cpu/prefetch.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "filters/colour/colour_rows.cpp"
#include <hwy/foreach_target.h>

#include "cpu/value-inl.hpp"
#include "filters/colour/arithmetic-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace cv::oclfilters::HWY_NAMESPACE {
namespace {

using arithmetic::FLOATS;
using arithmetic::WORDS;
using cpu::PixelRow;
using value::Value;

template <class Sample>
using Channels = std::array<hn::Vec<hn::ScalableTag<Sample>>, 3>;

/// Passes each vector of pixels through `convert`. The row holds at least one vector, and the last
/// vector may overlap the one before it.
template <class Sample, class Convert>
HWY_INLINE void forEachPixels(const Conversion& conversion, PixelRow source, Sample opaque,
                              Sample* pixels, size_t count, const Convert& convert) {
    constexpr size_t AHEAD = 2048;
    const hn::ScalableTag<Sample> d;
    const auto from = [&](size_t plane)
                          HWY_ATTR { return static_cast<const Sample*>(source.starts[plane]); };
    const bool swapsFirst = conversion.reads[0] == 2;
    const bool swapsLast = conversion.picks[0] == 2;
    const bool keepsAlpha = conversion.picks[3] != Conversion::OPAQUE_ALPHA;
    const size_t channels = conversion.channels;
    for (size_t next = 0; next < count; next += hn::Lanes(d)) {
        const size_t i = std::min(next, count - hn::Lanes(d));
        Channels<Sample> x;
        auto alpha = hn::Set(d, opaque);
        if (source.channels == 3) {
            hn::LoadInterleaved3(d, from(0) + 3 * i, x[0], x[1], x[2]);
        } else if (source.channels == 4) {
            hn::LoadInterleaved4(d, from(0) + 4 * i, x[0], x[1], x[2], alpha);
            alpha = keepsAlpha ? alpha : hn::Set(d, opaque);
        } else if (source.channels == 1) {
            x[0] = x[1] = x[2] = hn::LoadU(d, from(0) + i);
        } else {
            x = {hn::LoadU(d, from(0) + i), hn::LoadU(d, from(1) + i), hn::LoadU(d, from(2) + i)};
        }
        for (const size_t line : {0, 64}) {
            cpu::prefetch(from(0) + source.channels * i, AHEAD + line);
            cpu::prefetch(pixels + channels * i, AHEAD + line);
        }
        x = convert(swapsFirst ? Channels<Sample>{x[2], x[1], x[0]} : x);
        x = swapsLast ? Channels<Sample>{x[2], x[1], x[0]} : x;
        if (channels == 3) {
            hn::StoreInterleaved3(x[0], x[1], x[2], d, pixels + 3 * i);
        } else {
            hn::StoreInterleaved4(x[0], x[1], x[2], alpha, d, pixels + 4 * i);
        }
    }
}

/// Each 32-bit lane converts, one after the other, the samples that are packed in it. So nothing
/// moves between lanes.
template <Conversion::Kind KIND, class Sample>
HWY_INLINE Channels<Sample> convertedVector(const Conversion& conversion,
                                            const Channels<Sample>& x) {
    const hn::ScalableTag<Sample> d;
    if constexpr (hn::MaxLanes(d) == hn::MaxLanes(FLOATS)) {
        const auto y = colour::converted<KIND, Value>(
            conversion, {toFloats(FLOATS, x[0]), toFloats(FLOATS, x[1]), toFloats(FLOATS, x[2])});
        return {toSamples<Sample>(FLOATS, y[0].lanes), toSamples<Sample>(FLOATS, y[1].lanes),
                toSamples<Sample>(FLOATS, y[2].lanes)};
    } else {
        constexpr int BITS = 8 * sizeof(Sample);
        const auto mask = hn::Set(WORDS, (1U << BITS) - 1);
        auto words = zeroVectors<3>(WORDS);
        HWY_UNROLL(4)
        for (int shift = 0; shift < 32; shift += BITS) {
            const auto valueOf = [&](size_t channel) HWY_ATTR {
                const auto bits =
                    hn::And(hn::ShiftRightSame(hn::BitCast(WORDS, x[channel]), shift), mask);
                return hn::ConvertTo(FLOATS, hn::BitCast(arithmetic::INTEGERS, bits));
            };
            const auto y =
                colour::converted<KIND, Value>(conversion, {valueOf(0), valueOf(1), valueOf(2)});
            HWY_UNROLL(3)
            for (size_t channel = 0; channel < y.size(); ++channel) {
                const auto bits = roundedBits<Sample>(FLOATS, y[channel].lanes);
                words[channel] =
                    hn::Or(words[channel],
                           shift == 0 ? hn::And(bits, mask) : hn::ShiftLeftSame(bits, shift));
            }
        }
        return {hn::BitCast(d, words[0]), hn::BitCast(d, words[1]), hn::BitCast(d, words[2])};
    }
}

/// The conversion is a copy, so that the compiler knows that no store changes it.
template <Conversion::Kind KIND, class Sample>
HWY_FLATTEN void convertPixels(Conversion conversion, const PixelRow& source, void* pixels,
                               size_t count) {
    conversion.depth = DataType<Sample>::depth;
    forEachPixels(conversion, source, static_cast<Sample>(conversion.white()),
                  static_cast<Sample*>(pixels), count, [&](const Channels<Sample>& x) HWY_ATTR {
                      return convertedVector<KIND, Sample>(conversion, x);
                  });
}

#if HWY_TARGET != HWY_SCALAR
/// Shuffles the bytes of as many pixels as 16 bytes hold at a time, which is quicker than taking
/// their channels apart. Each step stores up to STORED_BYTES, so the output needs that much room
/// after `count` pixels. Returns how many pixels it did; the rest are too near the row's end.
template <size_t STORED_BYTES>
size_t shuffleBytes(const Conversion& conversion, const PixelRow& source, const void* opaque,
                    uint8_t* pixels, size_t count) {
    constexpr size_t BYTES = 16;
    const hn::CappedTag<uint8_t, STORED_BYTES> d;
    const size_t sampleBytes = CV_ELEM_SIZE1(conversion.depth);
    const size_t inBytes = source.channels * sampleBytes;
    const size_t outBytes = conversion.channels * sampleBytes;
    const size_t atOnce = std::min(BYTES / inBytes, hn::Lanes(d) / outBytes);
    if (atOnce < 2) {
        return 0;
    }
    // An index with its top bit set gives a zero.
    std::array<uint8_t, STORED_BYTES> places{};
    std::array<uint8_t, STORED_BYTES> alphas{};
    for (size_t i = 0; i < atOnce * outBytes; ++i) {
        const int pick = conversion.picks[i % outBytes / sampleBytes];
        const bool isOpaque = pick == Conversion::OPAQUE_ALPHA;
        places[i] = isOpaque ? 0x80 : i / outBytes * inBytes + pick * sampleBytes + i % sampleBytes;
        alphas[i] = isOpaque ? static_cast<const uint8_t*>(opaque)[i % sampleBytes] : 0;
    }
    const auto order = hn::LoadU(d, places.data());
    const auto alpha = hn::LoadU(d, alphas.data());
    const auto* from = static_cast<const uint8_t*>(source.starts[0]);
    size_t done = 0;
    HWY_UNROLL(4)
    for (; done + BYTES < count; done += atOnce) {
        const auto moved = hn::TableLookupBytesOr0(hn::LoadDup128(d, from + done * inBytes), order);
        hn::StoreU(hn::Or(moved, alpha), d, pixels + done * outBytes);
    }
    return done;
}
#endif

/// The source's pixels are packed.
void shufflePixels(const Conversion& conversion, const PixelRow& source, void* pixels,
                   size_t count) {
    cpu::withBits(conversion.depth, [&](auto opaque) HWY_ATTR {
        using Bits = decltype(opaque);
        cpu::withSample(conversion.depth, [&](auto white) {
            white = static_cast<decltype(white)>(conversion.white());
            std::memcpy(&opaque, &white, std::min(sizeof opaque, sizeof white));
        });
#if HWY_TARGET == HWY_SCALAR
        const size_t done = 0;
#else
        // Only gray grows enough for 16 bytes to fill a wide vector.
        const auto shuffle = source.channels == 1 ? shuffleBytes<cpu::VECTOR_BYTES> : shuffleBytes<16>;
        // The loop that does the rest needs at least a vector of pixels. Those also give the
        // shuffles the room that their stores need.
        const size_t done = shuffle(conversion, source, &opaque, static_cast<uint8_t*>(pixels),
                                    count - hn::Lanes(hn::ScalableTag<Bits>()));
#endif
        const PixelRow rest{{static_cast<const Bits*>(source.starts[0]) + done * source.channels},
                            source.channels};
        forEachPixels(conversion, rest, opaque,
                      static_cast<Bits*>(pixels) + done * conversion.channels, count - done,
                      [](const Channels<Bits>& x) HWY_ATTR { return x; });
    });
}

HWY_NOINLINE void convertVectors(const Conversion& conversion, const PixelRow& source, void* pixels,
                                 size_t count) {
    if (conversion.kind == Conversion::SHUFFLE) {
        return shufflePixels(conversion, source, pixels, count);
    }
    if (conversion.depth == CV_16U) {
        return convertPixels<Conversion::MATRIX, uint16_t>(conversion, source, pixels, count);
    }
    colour::withKind(conversion.kind, [&](auto kind) HWY_ATTR {
        (conversion.depth == CV_8U
             ? convertPixels<kind(), uint8_t>
             : convertPixels<kind(), float>)(conversion, source, pixels, count);
    });
}

}  // namespace

void convertAnyRow(const Conversion& conversion, const PixelRow& source, void* pixels,
                   size_t count) {
    constexpr size_t VECTOR_BYTES = hn::MaxLanes(hn::ScalableTag<uint8_t>());
    const size_t sampleBytes = CV_ELEM_SIZE1(conversion.depth);
    if (count * sampleBytes >= VECTOR_BYTES) {
        return convertVectors(conversion, source, pixels, count);
    }
    // A short row goes through copies that are long enough.
    alignas(double) std::array<std::array<uchar, 4 * VECTOR_BYTES>, 4> copies{};
    for (size_t plane = 0; plane < (source.channels == PixelRow::APART ? 3 : 1); ++plane) {
        std::memcpy(copies[plane].data(), source.starts[plane],
                    count * sampleBytes * std::max(source.channels, 1));
    }
    convertVectors(conversion,
                   {{copies[0].data(), copies[1].data(), copies[2].data()}, source.channels},
                   copies[3].data(), VECTOR_BYTES / sampleBytes);
    std::memcpy(pixels, copies[3].data(), count * sampleBytes * conversion.channels);
}

}  // namespace cv::oclfilters::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace cv::oclfilters {

HWY_EXPORT(convertAnyRow);

void cpu::convertRow(const Conversion& conversion, const PixelRow& source, void* pixels,
                     size_t count) {
    HWY_DYNAMIC_DISPATCH(convertAnyRow)(conversion, source, pixels, count);
}

}  // namespace cv::oclfilters
#endif
