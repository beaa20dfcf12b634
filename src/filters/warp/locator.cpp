// Where each output pixel of a warp lies in the source. This must match opencl/warp/positions.cl.

#include "filters/warp/locator.hpp"

#include "cpu/channels.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "filters/warp/locator.cpp"
#include <hwy/foreach_target.h>

#include "cpu/value-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace cv::oclfilters::HWY_NAMESPACE {
namespace {

using arithmetic::FLOATS;
using arithmetic::INTEGERS;
using cpu::PositionRun;
using value::Value;

constexpr int LANES = hn::MaxLanes(FLOATS);

/// `whole` is a whole number, and `rest` is small. NaN takes the lower limit.
HWY_INLINE void storePosition(Value whole, Value rest, int stepBits, PositionRun& run, size_t axis,
                              size_t i) {
    const auto steps = hn::NearestInt((min(max(-0x1p16, rest), 0x1p16) * (1 << stepBits)).lanes);
    const auto pixel = hn::ConvertTo(INTEGERS, min(max(-Sampler::FAR, whole), Sampler::FAR).lanes);
    hn::StoreU(hn::Add(pixel, hn::ShiftRightSame(steps, stepBits)), INTEGERS, &run.pixels[axis][i]);
    hn::StoreU(hn::And(steps, hn::Set(INTEGERS, (1 << stepBits) - 1)), INTEGERS,
               &run.steps[axis][i]);
}

}  // namespace

void inFixedPoint(const BlockMatrix& matrix, Point first, int count, int stepBits,
                  PositionRun& run) {
    const hn::RebindToUnsigned<decltype(INTEGERS)> words;
    for (size_t axis = 0; axis < 2; ++axis) {
        const int64_t* row = &matrix.fixed[3 * axis];
        // A 64-bit position is kept in two halves: the high one has the pixel and the low one has
        // the fraction. `lanesHigh` and `lanesLow` say how far each lane lies from the first. To
        // find the carry between them, we also multiply the fraction in 16-bit parts.
        const auto part = [&](int shift, uint32_t mask) HWY_ATTR {
            const auto slope = hn::Set(words, static_cast<uint32_t>(row[0] >> shift) & mask);
            return hn::Mul(hn::Iota(words, 0), slope);
        };
        const auto middle = hn::Add(part(16, UINT16_MAX), hn::ShiftRight<16>(part(0, UINT16_MAX)));
        const auto lanesLow = part(0, UINT32_MAX);
        const auto lanesHigh = hn::Add(part(32, UINT32_MAX), hn::ShiftRight<16>(middle));
        const uint64_t stride = row[0] * static_cast<int64_t>(LANES);
        uint64_t position = row[0] * first.x + row[1] * first.y + row[2];
        for (int i = 0; i < count; i += LANES, position += stride) {
            const auto low = hn::Add(lanesLow, hn::Set(words, static_cast<uint32_t>(position)));
            const auto high =
                hn::Sub(hn::Add(lanesHigh, hn::Set(words, static_cast<uint32_t>(position >> 32))),
                        hn::VecFromMask(words, hn::Lt(low, lanesLow)));
            hn::StoreU(hn::BitCast(INTEGERS, high), INTEGERS, &run.pixels[axis][i]);
            if (stepBits > 0) {
                hn::StoreU(hn::BitCast(INTEGERS, hn::ShiftRightSame(low, 32 - stepBits)), INTEGERS,
                           &run.steps[axis][i]);
            }
        }
    }
}

/// This takes three short loops. An iteration of a single one would be too long a chain of
/// instructions for the processor to overlap it with the next.
void inPerspective(const BlockMatrix& matrix, Point first, int count, int stepBits,
                   PositionRun& run) {
    const auto productOf = [&](const float* row) HWY_ATTR {
        const float start = std::fma(row[1], static_cast<float>(first.y), row[2]);
        return [slope = row[0], start](Value x) HWY_ATTR { return mulAdd(slope, x, start); };
    };
    const auto forEachVectorOfX = [&](const auto& step) HWY_ATTR {
        Value x = hn::Iota(FLOATS, static_cast<float>(first.x));
        for (int i = 0; i < count; i += LANES, x = x + LANES) {
            step(x, i);
        }
    };
    const auto highDepth = productOf(&matrix.high[6]);
    const auto lowDepth = productOf(&matrix.low[6]);
    alignas(64) std::array<float, PositionRun::LENGTH> reciprocals;
    alignas(64) std::array<float, PositionRun::LENGTH> wholes;
    alignas(64) std::array<float, PositionRun::LENGTH> rests;
    forEachVectorOfX([&](Value x, int i) HWY_ATTR {
        hn::Store((1 / (highDepth(x) + lowDepth(x))).lanes, FLOATS, &reciprocals[i]);
    });
    for (size_t axis = 0; axis < 2; ++axis) {
        const auto high = productOf(&matrix.high[3 * axis]);
        const auto low = productOf(&matrix.low[3 * axis]);
        forEachVectorOfX([&](Value x, int i) HWY_ATTR {
            const Value reciprocal = hn::Load(FLOATS, &reciprocals[i]);
            const Value whole = floor((high(x) + low(x)) * reciprocal);
            const Value remainder =
                mulAdd(-whole, highDepth(x), high(x)) + mulAdd(-whole, lowDepth(x), low(x));
            hn::Store(whole.lanes, FLOATS, &wholes[i]);
            hn::Store((remainder * reciprocal).lanes, FLOATS, &rests[i]);
        });
        for (int i = 0; i < count; i += LANES) {
            storePosition(hn::Load(FLOATS, &wholes[i]), hn::Load(FLOATS, &rests[i]), stepBits, run,
                          axis, i);
        }
    }
}

void inMaps(Warp::Positions kind, const uchar* first, const uchar* second, int count, int stepBits,
            PositionRun& run) {
    std::array<std::array<float, PositionRun::LENGTH>, 2> positions;
    std::array<const float*, 2> planes{positions[0].data(), positions[1].data()};
    if (kind == Warp::Positions::FLOAT_PLANES && count % LANES == 0) {
        planes = {reinterpret_cast<const float*>(first), reinterpret_cast<const float*>(second)};
    } else if (kind == Warp::Positions::FLOAT_PAIRS) {
        cpu::splitChannels(first, CV_32FC2,
                           std::array<void*, 2>{positions[0].data(), positions[1].data()}.data(),
                           count);
    } else if (kind == Warp::Positions::FLOAT_PLANES) {
        std::copy_n(reinterpret_cast<const float*>(first), count, positions[0].begin());
        std::copy_n(reinterpret_cast<const float*>(second), count, positions[1].begin());
    } else {
        static constexpr std::array<uint16_t, PositionRun::LENGTH> NONE{};
        const auto* pixels = reinterpret_cast<const int16_t*>(first);
        const auto* fractions = kind == Warp::Positions::SHORT_PAIRS
                                    ? NONE.data()
                                    : reinterpret_cast<const uint16_t*>(second);
        for (int i = 0; i < count; ++i) {
            positions[0][i] = static_cast<float>(pixels[2 * i] * 32 + (fractions[i] & 31)) / 32;
            positions[1][i] =
                static_cast<float>(pixels[2 * i + 1] * 32 + (fractions[i] >> 5 & 31)) / 32;
        }
    }
    for (size_t axis = 0; axis < 2; ++axis) {
        std::fill(positions[axis].begin() + count, positions[axis].begin() + roundUp(count, LANES),
                  0);
        for (int i = 0; i < count; i += LANES) {
            const Value position = hn::LoadU(FLOATS, planes[axis] + i);
            storePosition(floor(position), position - floor(position), stepBits, run, axis, i);
        }
    }
}

}  // namespace cv::oclfilters::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace cv::oclfilters {

HWY_EXPORT(inFixedPoint);
HWY_EXPORT(inPerspective);
HWY_EXPORT(inMaps);

void cpu::locateInFixedPoint(const BlockMatrix& matrix, Point first, int count, int stepBits,
                             PositionRun& run) {
    HWY_DYNAMIC_DISPATCH(inFixedPoint)(matrix, first, count, stepBits, run);
}

void cpu::locateInPerspective(const BlockMatrix& matrix, Point first, int count, int stepBits,
                              PositionRun& run) {
    HWY_DYNAMIC_DISPATCH(inPerspective)(matrix, first, count, stepBits, run);
}

void cpu::locateInMaps(Warp::Positions kind, const uchar* first, const uchar* second, int count,
                       int stepBits, PositionRun& run) {
    HWY_DYNAMIC_DISPATCH(inMaps)(kind, first, second, count, stepBits, run);
}

}  // namespace cv::oclfilters
#endif
