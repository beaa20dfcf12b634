#include "pipeline/cpu/loops.hpp"

#include "cpu/channels.hpp"
#include "cpu/depth.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "pipeline/cpu/loops.cpp"
#include <hwy/foreach_target.h>

#include "cpu/arithmetic-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace cv::oclfilters::HWY_NAMESPACE {
namespace {

using arithmetic::all;
using arithmetic::Floats;
using arithmetic::FLOATS;
using arithmetic::truth;

constexpr size_t LANES = hn::MaxLanes(FLOATS);
constexpr size_t VECTORS = 4;
static_assert(cpu::LOOP_FLOATS % (VECTORS * LANES) == 0);

/// The operands and the result of one instruction.
struct Loop {
    const float* a;
    const float* b;
    const float* c;
    float* result;
    size_t count;

    template <class Function>
    void run(const Function& function) const {
        // Copies, because the compiler must assume that a store changes the members.
        const auto [first, second, third, out, end] = *this;
        for (size_t group = 0; group < end; group += VECTORS * LANES) {
            HWY_UNROLL(4)
            for (size_t v = 0; v < VECTORS; ++v) {
                const size_t i = group + v * LANES;
                const Floats x = hn::LoadU(FLOATS, first + i);
                const Floats y = hn::LoadU(FLOATS, second + i);
                hn::StoreU(function(x, y, hn::LoadU(FLOATS, third + i)), FLOATS, out + i);
            }
        }
    }
};

void sumUp(const Instruction& sum, const float* const* values, float* result, size_t count) {
    const int* operands = sum.operands.data();
    const float* weights = sum.weights.data();
    const size_t taps = sum.operands.size();
    const Floats zero = all(sum.number);
    for (size_t at = 0; at < count; at += VECTORS * LANES) {
        std::array<Floats, VECTORS> sums{zero, zero, zero, zero};
        for (size_t tap = 0; tap < taps; ++tap) {
            const float* row = values[operands[tap]] + at;
            HWY_UNROLL(4)
            for (size_t v = 0; v < VECTORS; ++v) {
                sums[v] =
                    arithmetic::fma(all(weights[tap]), hn::LoadU(FLOATS, row + v * LANES), sums[v]);
            }
        }
        HWY_UNROLL(4)
        for (size_t v = 0; v < VECTORS; ++v) {
            hn::StoreU(hn::Add(sums[v], zero), FLOATS, result + at + v * LANES);
        }
    }
}

}  // namespace

void storeHalves(const float* const* channels, uint16_t* pixels, size_t stride, size_t count) {
    const hn::Rebind<uint16_t, hn::ScalableTag<float>> halves;
    std::array<uint16_t, LANES> lanes{};
    for (size_t channel = 0; channel < stride; ++channel) {
        for (size_t at = 0; at < count; at += LANES) {
            // The values come in whole vectors, but the pixels may end within one.
            const auto bits = hn::TruncateTo(
                halves, arithmetic::halfBits(hn::LoadU(FLOATS, channels[channel] + at)));
            if (stride == 1 && at + LANES <= count) {
                hn::StoreU(bits, halves, pixels + at);
                continue;
            }
            hn::StoreU(bits, halves, lanes.data());
            for (size_t i = 0; i < std::min(LANES, count - at); ++i) {
                pixels[(at + i) * stride + channel] = lanes[i];
            }
        }
    }
}

// The loop of one operation, whose result is this expression of the operands a, b and c.
#define OCLFILTERS_LOOP(expression)                                             \
    loop.run([](Floats a, [[maybe_unused]] Floats b, [[maybe_unused]] Floats c) \
                 HWY_ATTR { return expression; })

void applyToFloats(const Instruction& instruction, const float* const* values, float* result,
                   size_t count) {
    const std::vector<int>& operands = instruction.operands;
    // With fewer than three operands, the loop ignores the repeated ones.
    const Loop loop{values[operands.front()], values[operands[operands.size() / 2]],
                    values[operands.back()], result, count};
    switch (instruction.op) {
    case Op::NEGATE:
        return OCLFILTERS_LOOP(hn::Neg(a));
    case Op::ABS:
        return OCLFILTERS_LOOP(hn::Abs(a));
    case Op::FLOOR:
        return OCLFILTERS_LOOP(arithmetic::floor(a));
    case Op::ROUND:
        return OCLFILTERS_LOOP(arithmetic::rint(a));
    case Op::SQRT:
        return OCLFILTERS_LOOP(hn::Sqrt(a));
    case Op::EXP:
        return OCLFILTERS_LOOP(arithmetic::exponential(a));
    case Op::LOG:
        return OCLFILTERS_LOOP(arithmetic::logarithm(a));
    case Op::IS_NAN:
        return OCLFILTERS_LOOP(truth(hn::Not(hn::Eq(a, a))));
    case Op::TO_HALF:
        return OCLFILTERS_LOOP(arithmetic::toHalf(a));
    case Op::TO_DEPTH:
        return instruction.index == CV_8U    ? OCLFILTERS_LOOP(arithmetic::toDepth<uint8_t>(a))
               : instruction.index == CV_16U ? OCLFILTERS_LOOP(arithmetic::toDepth<uint16_t>(a))
                                             : OCLFILTERS_LOOP(arithmetic::toDepth<int16_t>(a));
    case Op::ADD:
        return OCLFILTERS_LOOP(hn::Add(a, b));
    case Op::SUBTRACT:
        return OCLFILTERS_LOOP(hn::Sub(a, b));
    case Op::MULTIPLY:
        return OCLFILTERS_LOOP(hn::Mul(a, b));
    case Op::DIVIDE:
        return OCLFILTERS_LOOP(hn::Div(a, b));
    case Op::MIN:
        return OCLFILTERS_LOOP(arithmetic::smaller(a, b));
    case Op::MAX:
        return OCLFILTERS_LOOP(arithmetic::larger(a, b));
    case Op::POW:
        return OCLFILTERS_LOOP(arithmetic::power(a, b));
    case Op::LESS:
        return OCLFILTERS_LOOP(truth(hn::Lt(a, b)));
    case Op::LESS_EQUAL:
        return OCLFILTERS_LOOP(truth(hn::Le(a, b)));
    case Op::GREATER:
        return OCLFILTERS_LOOP(truth(hn::Gt(a, b)));
    case Op::GREATER_EQUAL:
        return OCLFILTERS_LOOP(truth(hn::Ge(a, b)));
    case Op::EQUAL:
        return OCLFILTERS_LOOP(truth(hn::Eq(a, b)));
    case Op::NOT_EQUAL:
        return OCLFILTERS_LOOP(truth(hn::Not(hn::Eq(a, b))));
    case Op::BITS_OF:
        return OCLFILTERS_LOOP(arithmetic::bitsOf(a));
    case Op::FROM_BITS:
        return OCLFILTERS_LOOP(arithmetic::fromBits(a));
    case Op::MULTIPLY_ADD:
        return OCLFILTERS_LOOP(arithmetic::fma(a, b, c));
    case Op::SELECT:
        return OCLFILTERS_LOOP(hn::IfThenElse(hn::Eq(a, all(0)), c, b));
    default:
        return sumUp(instruction, values, result, count);
    }
}

#undef OCLFILTERS_LOOP

void lookUpFloats(const float* places, const cpu::Entries& entries, float* result, size_t count) {
    const Floats last = all(static_cast<float>(entries.count - 1));
    for (size_t at = 0; at < count; at += cpu::LOOP_FLOATS) {
        std::array<int32_t, cpu::LOOP_FLOATS> indices;
        for (size_t i = 0; i < indices.size(); i += LANES) {
            const Floats inside = arithmetic::smaller(
                arithmetic::larger(all(0), hn::LoadU(FLOATS, places + at + i)), last);
            hn::StoreU(hn::NearestInt(inside), arithmetic::INTEGERS, indices.data() + i);
        }
        cpu::withNativeSample(entries.depth, [&](auto sample) HWY_ATTR {
            const auto* table = reinterpret_cast<const decltype(sample)*>(entries.first);
            const size_t stride = entries.strideBytes / sizeof sample;
            HWY_UNROLL(8)
            for (size_t i = 0; i < indices.size(); ++i) {
                result[at + i] = table[indices[i] * stride];
            }
        });
    }
}

}  // namespace cv::oclfilters::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace cv::oclfilters {

HWY_EXPORT(applyToFloats);
HWY_EXPORT(storeHalves);
HWY_EXPORT(lookUpFloats);

void cpu::applyInstruction(const Instruction& instruction, const float* const* values,
                           float* result, size_t count) {
    HWY_DYNAMIC_DISPATCH(applyToFloats)(instruction, values, result, count);
}

void cpu::storeChannels(const float* const* channels, void* pixels, int type, size_t count) {
    if (CV_MAT_DEPTH(type) == CV_16F) {
        HWY_DYNAMIC_DISPATCH(storeHalves)
        (channels, static_cast<uint16_t*>(pixels), CV_MAT_CN(type), count);
    } else {
        narrowChannels(channels, pixels, type, count);
    }
}

void cpu::lookUpNearest(const float* places, const Entries& entries, float* result, size_t count) {
    HWY_DYNAMIC_DISPATCH(lookUpFloats)(places, entries, result, count);
}

}  // namespace cv::oclfilters
#endif
