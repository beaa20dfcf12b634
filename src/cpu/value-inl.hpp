// A vector of floats with the operators and functions of Expr, so that one template can serve as a
// formula and as a compiled loop with the same bits. Included once per target.

#if defined(OCLFILTERS_CPU_VALUE_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef OCLFILTERS_CPU_VALUE_INL
#undef OCLFILTERS_CPU_VALUE_INL
#else
#define OCLFILTERS_CPU_VALUE_INL
#endif

#include "cpu/arithmetic-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace cv::oclfilters::HWY_NAMESPACE::value {

struct Value {
    arithmetic::Floats lanes;

    HWY_INLINE Value(arithmetic::Floats floats) : lanes(floats) {}
    template <class Number, class = std::enable_if_t<std::is_arithmetic_v<Number>>>
    HWY_INLINE Value(Number number) : lanes(arithmetic::all(static_cast<float>(number))) {}
};

using Test = hn::Mask<hn::ScalableTag<float>>;

// clang-format off
HWY_INLINE Value operator-(Value x) { return hn::Neg(x.lanes); }
HWY_INLINE Value operator+(Value a, Value b) { return hn::Add(a.lanes, b.lanes); }
HWY_INLINE Value operator-(Value a, Value b) { return hn::Sub(a.lanes, b.lanes); }
HWY_INLINE Value operator*(Value a, Value b) { return hn::Mul(a.lanes, b.lanes); }
HWY_INLINE Value operator/(Value a, Value b) { return hn::Div(a.lanes, b.lanes); }
HWY_INLINE Test operator<(Value a, Value b) { return hn::Lt(a.lanes, b.lanes); }
HWY_INLINE Test operator>(Value a, Value b) { return hn::Gt(a.lanes, b.lanes); }
HWY_INLINE Test operator==(Value a, Value b) { return hn::Eq(a.lanes, b.lanes); }
HWY_INLINE Value select(Test test, Value a, Value b) { return hn::IfThenElse(test, a.lanes, b.lanes); }
HWY_INLINE Value mulAdd(Value a, Value b, Value c) { return arithmetic::fma(a.lanes, b.lanes, c.lanes); }
HWY_INLINE Value min(Value a, Value b) { return arithmetic::smaller(a.lanes, b.lanes); }
HWY_INLINE Value max(Value a, Value b) { return arithmetic::larger(a.lanes, b.lanes); }
HWY_INLINE Value abs(Value x) { return hn::Abs(x.lanes); }
HWY_INLINE Value floor(Value x) { return arithmetic::floor(x.lanes); }
HWY_INLINE Value bitsOf(Value x) { return arithmetic::bitsOf(x.lanes); }
HWY_INLINE Value fromBits(Value bits) { return arithmetic::fromBits(bits.lanes); }
// clang-format on

}  // namespace cv::oclfilters::HWY_NAMESPACE::value
HWY_AFTER_NAMESPACE();

#endif
