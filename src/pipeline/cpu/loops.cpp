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
/// This many vectors hide the latency of an operation, and are few enough to stay in registers.
constexpr size_t VECTORS = 8;
constexpr size_t BLOCK = VECTORS * LANES;
static_assert(cpu::BLOCK_FLOATS % BLOCK == 0);

using cpu::codeOf;
using cpu::kindOf;
using cpu::Step;

/// One operand of a step, for the block that starts at `pixel`.
template <int KIND>
struct Operand {
    HWY_INLINE Operand(const float* place, size_t pixel)
        : block(KIND == Step::PLACE ? place + pixel : place) {
        if constexpr (KIND == Step::SAME_EVERYWHERE) {
            same = all(*place);
        }
    }

    [[nodiscard]] HWY_INLINE Floats at(size_t vector, Floats held) const {
        return KIND == Step::HELD    ? held
               : KIND == Step::PLACE ? hn::LoadU(FLOATS, block + vector * LANES)
                                     : same;
    }

    const float* block;
    Floats same{};
};

// The case of one step, with its operands from these sources. Each held vector `x` becomes the
// expression, in which `a`, `b` and `c` are the same lanes of the operands.
#define STEP(kind, A, B, C, ...)                                  \
    case codeOf(kind, A, B, C): {                                 \
        const Operand<A> first(places[step->places[0]], pixel);   \
        const Operand<B> second(places[step->places[1]], pixel);  \
        const Operand<C> third(places[step->places[2]], pixel);   \
        [[maybe_unused]] const Floats number = all(step->number); \
        HWY_UNROLL(8)                                             \
        for (size_t v = 0; v < VECTORS; ++v) {                    \
            Floats& x = held[v];                                  \
            [[maybe_unused]] const Floats a = first.at(v, x);     \
            [[maybe_unused]] const Floats b = second.at(v, x);    \
            [[maybe_unused]] const Floats c = third.at(v, x);     \
            x = __VA_ARGS__;                                      \
        }                                                         \
        break;                                                    \
    }
// The cases for every source of the first operand, of the first two, and of all three.
#define EACH_A(kind, B, C, ...)      \
    STEP(kind, 0, B, C, __VA_ARGS__) \
    STEP(kind, 1, B, C, __VA_ARGS__) STEP(kind, 2, B, C, __VA_ARGS__)
#define EACH_B(kind, C, ...) \
    EACH_A(kind, 0, C, __VA_ARGS__) EACH_A(kind, 1, C, __VA_ARGS__) EACH_A(kind, 2, C, __VA_ARGS__)
#define UNARY(kind, ...) EACH_A(kind, 0, 0, __VA_ARGS__)
#define BINARY(kind, ...) EACH_B(kind, 0, __VA_ARGS__)
#define TERNARY(kind, ...) \
    EACH_B(kind, 0, __VA_ARGS__) EACH_B(kind, 1, __VA_ARGS__) EACH_B(kind, 2, __VA_ARGS__)

// It is one function, so that the held vectors never leave their registers.
HWY_NOINLINE void runChains(const Step* begin, const Step* end, float* const* places,
                            size_t count) {
    for (size_t pixel = 0; pixel < count; pixel += BLOCK) {
        auto held = zeroVectors<VECTORS>(hn::DFromV<Floats>());
        for (const Step* step = begin; step != end; ++step) {
            // NOLINTNEXTLINE(bugprone-switch-missing-default-case): codeOf makes no other codes.
            switch (step->code) {
                STEP(Step::START_SUM, 0, 0, 0, number)
                STEP(Step::END_SUM, 0, 0, 0, hn::Add(x, number))
                UNARY(Step::ADD_TAP, arithmetic::fma(number, a, x))
                BINARY(Step::ADD_PRODUCT, hn::Add(x, hn::Mul(a, b)))
                BINARY(Step::SUBTRACT_PRODUCT, hn::Sub(x, hn::Mul(a, b)))
                UNARY(Step::TO_8U, arithmetic::toDepth<uint8_t>(a))
                UNARY(Step::TO_16U, arithmetic::toDepth<uint16_t>(a))
                UNARY(Step::TO_16S, arithmetic::toDepth<int16_t>(a))
                UNARY(kindOf(Op::IS_NAN), truth(hn::Not(hn::Eq(a, a))))
                UNARY(kindOf(Op::NEGATE), hn::Neg(a))
                UNARY(kindOf(Op::ABS), hn::Abs(a))
                UNARY(kindOf(Op::FLOOR), arithmetic::floor(a))
                UNARY(kindOf(Op::ROUND), arithmetic::rint(a))
                UNARY(kindOf(Op::SQRT), hn::Sqrt(a))
                UNARY(kindOf(Op::BITS_OF), arithmetic::bitsOf(a))
                UNARY(kindOf(Op::FROM_BITS), arithmetic::fromBits(a))
                BINARY(kindOf(Op::ADD), hn::Add(a, b))
                BINARY(kindOf(Op::SUBTRACT), hn::Sub(a, b))
                BINARY(kindOf(Op::MULTIPLY), hn::Mul(a, b))
                BINARY(kindOf(Op::DIVIDE), hn::Div(a, b))
                BINARY(kindOf(Op::MIN), arithmetic::smaller(a, b))
                BINARY(kindOf(Op::MAX), arithmetic::larger(a, b))
                BINARY(kindOf(Op::LESS), truth(hn::Lt(a, b)))
                BINARY(kindOf(Op::LESS_EQUAL), truth(hn::Le(a, b)))
                BINARY(kindOf(Op::GREATER), truth(hn::Gt(a, b)))
                BINARY(kindOf(Op::GREATER_EQUAL), truth(hn::Ge(a, b)))
                BINARY(kindOf(Op::EQUAL), truth(hn::Eq(a, b)))
                BINARY(kindOf(Op::NOT_EQUAL), truth(hn::Not(hn::Eq(a, b))))
                TERNARY(kindOf(Op::MULTIPLY_ADD), arithmetic::fma(a, b, c))
                TERNARY(kindOf(Op::SELECT), hn::IfThenElse(hn::Eq(a, all(0)), c, b))
            case codeOf(Step::STORE):
                float* const to = places[step->places[0]] + pixel;
                HWY_UNROLL(8)
                for (size_t v = 0; v < VECTORS; ++v) {
                    hn::StoreU(held[v], FLOATS, to + v * LANES);
                }
            }
        }
    }
}

#undef STEP
#undef EACH_A
#undef EACH_B
#undef UNARY
#undef BINARY
#undef TERNARY

void lookUpBlock(const float* places, const cpu::Entries& entries, float* result) {
    const Floats last = all(static_cast<float>(entries.count - 1));
    std::array<int32_t, BLOCK> indices;
    for (size_t i = 0; i < BLOCK; i += LANES) {
        const Floats inside =
            arithmetic::smaller(arithmetic::larger(all(0), hn::LoadU(FLOATS, places + i)), last);
        hn::StoreU(hn::NearestInt(inside), arithmetic::INTEGERS, indices.data() + i);
    }
    cpu::withNativeSample(entries.depth, [&](auto sample) HWY_ATTR {
        const auto* table = reinterpret_cast<const decltype(sample)*>(entries.first);
        const size_t stride = entries.strideBytes / sizeof sample;
        HWY_UNROLL(8)
        for (size_t i = 0; i < BLOCK; ++i) {
            result[i] = table[indices[i] * stride];
        }
    });
}

void runCall(const Step& step, float* const* places, const cpu::Entries* tables, size_t count) {
    constexpr int FORMS = codeOf(1);
    const bool firstVaries = step.code % FORMS / codeOf(0, 1) == Step::PLACE;
    const bool secondVaries = step.code % codeOf(0, 1) / codeOf(0, 0, 1) == Step::PLACE;
    for (size_t pixel = 0; pixel < count; pixel += BLOCK) {
        const float* a = places[step.places[0]] + (firstVaries ? pixel : 0);
        const float* b = places[step.places[1]] + (secondVaries ? pixel : 0);
        float* out = places[step.places[2]] + pixel;
        const auto fill = [&](const auto& function) HWY_ATTR {
            for (size_t i = 0; i < BLOCK; i += LANES) {
                hn::StoreU(function(hn::LoadU(FLOATS, a + i), hn::LoadU(FLOATS, b + i)), FLOATS,
                           out + i);
            }
        };
        switch (step.code / FORMS) {
        case kindOf(Op::EXP):
            fill([](Floats x, Floats /*none*/) HWY_ATTR { return arithmetic::exponential(x); });
            break;
        case kindOf(Op::LOG):
            fill([](Floats x, Floats /*none*/) HWY_ATTR { return arithmetic::logarithm(x); });
            break;
        case kindOf(Op::TO_HALF):
            fill([](Floats x, Floats /*none*/) HWY_ATTR { return arithmetic::toHalf(x); });
            break;
        case kindOf(Op::POW):
            fill([](Floats x, Floats y) HWY_ATTR { return arithmetic::power(x, y); });
            break;
        default:
            lookUpBlock(a, tables[step.places[2]], out);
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

void runOnVectors(const std::vector<Step>& steps, float* const* places, const cpu::Entries* tables,
                  size_t count) {
    const Step* const end = steps.data() + steps.size();
    for (const Step* step = steps.data(); step != end;) {
        const Step* call = std::find_if(step, end, [](const Step& each) { return each.isCall; });
        runChains(step, call, places, step != call ? count : 0);
        if (call != end) {
            runCall(*call++, places, tables, count);
        }
        step = call;
    }
}

}  // namespace cv::oclfilters::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace cv::oclfilters {

HWY_EXPORT(runOnVectors);
HWY_EXPORT(storeHalves);

void cpu::runSteps(const std::vector<Step>& steps, float* const* places, const cpu::Entries* tables,
                   size_t count) {
    HWY_DYNAMIC_DISPATCH(runOnVectors)(steps, places, tables, count);
}

float cpu::valueOf(Op op, int index, const std::vector<float>& operands) {
    Stage stage;
    Instruction operation{op, {}, index};
    std::array<std::array<float, BLOCK_FLOATS>, 4> blocks{};
    std::array<float*, 4> places{};
    for (size_t i = 0; i < places.size(); ++i) {
        places[i] = blocks[i].data();
        if (i < operands.size()) {
            blocks[i].fill(operands[i]);
            operation.operands.push_back(static_cast<int>(i));
            stage.code.push_back({Op::NUMBER});
        }
    }
    stage.code.push_back(operation);
    stage.results = {static_cast<int>(operands.size())};
    runSteps(Routine::of(stage).once, places.data(), nullptr, 1);
    return blocks[operands.size()][0];
}

void cpu::storeChannels(const float* const* channels, void* pixels, int type, size_t count) {
    if (CV_MAT_DEPTH(type) == CV_16F) {
        HWY_DYNAMIC_DISPATCH(storeHalves)
        (channels, static_cast<uint16_t*>(pixels), CV_MAT_CN(type), count);
    } else {
        narrowChannels(channels, pixels, type, count);
    }
}

}  // namespace cv::oclfilters
#endif
