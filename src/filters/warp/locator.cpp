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
        // Each 64-bit position is kept in two vectors: `high` has the pixel and `low` has the
        // fraction. To find the first carry from `low` into `high`, we also sum the fraction in
        // 16-bit parts.
        const uint64_t start = row[0] * first.x + row[1] * first.y + row[2];
        const auto part = [&](int shift, uint32_t mask) HWY_ATTR {
            const auto slope = hn::Set(words, static_cast<uint32_t>(row[0] >> shift) & mask);
            return hn::Add(hn::Set(words, static_cast<uint32_t>(start >> shift) & mask),
                           hn::Mul(hn::Iota(words, 0), slope));
        };
        const auto middle = hn::Add(part(16, UINT16_MAX), hn::ShiftRight<16>(part(0, UINT16_MAX)));
        auto low = part(0, UINT32_MAX);
        auto high = hn::Add(part(32, UINT32_MAX), hn::ShiftRight<16>(middle));
        const uint64_t stride = row[0] * static_cast<int64_t>(LANES);
        const auto lowStride = hn::Set(words, static_cast<uint32_t>(stride));
        const auto highStride = hn::Set(words, static_cast<uint32_t>(stride >> 32));
        for (int i = 0; i < count; i += LANES) {
            hn::StoreU(hn::BitCast(INTEGERS, high), INTEGERS, &run.pixels[axis][i]);
            hn::StoreU(
                hn::BitCast(INTEGERS, hn::ShiftRightSame(hn::ShiftRight<1>(low), 31 - stepBits)),
                INTEGERS, &run.steps[axis][i]);
            low = hn::Add(low, lowStride);
            high =
                hn::Sub(hn::Add(high, highStride), hn::VecFromMask(words, hn::Lt(low, lowStride)));
        }
    }
}

void inPerspective(const BlockMatrix& matrix, Point first, int count, int stepBits,
                   PositionRun& run) {
    for (int i = 0; i < count; i += LANES) {
        const Value x = hn::Iota(FLOATS, static_cast<float>(first.x + i));
        const auto product = [&](const float* row) HWY_ATTR {
            return mulAdd(row[0], x, mulAdd(row[1], Value(first.y), row[2]));
        };
        const Value highDepth = product(&matrix.high[6]);
        const Value lowDepth = product(&matrix.low[6]);
        const Value reciprocal = 1 / (highDepth + lowDepth);
        HWY_UNROLL(2)
        for (size_t axis = 0; axis < 2; ++axis) {
            const Value high = product(&matrix.high[3 * axis]);
            const Value low = product(&matrix.low[3 * axis]);
            const Value whole = floor((high + low) * reciprocal);
            const Value remainder = mulAdd(-whole, highDepth, high) + mulAdd(-whole, lowDepth, low);
            storePosition(whole, remainder * reciprocal, stepBits, run, axis, i);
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
