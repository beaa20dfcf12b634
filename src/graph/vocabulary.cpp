#include "graph/vocabulary.hpp"

#include <cmath>

#include <opencv2/imgproc.hpp>

#include "pipeline/parse/lexer.hpp"

namespace cv::oclfilters {
namespace {

[[noreturn]] void refuseKind(const Term& term, const std::string& expected) {
    const auto* number = std::get_if<double>(&term.value);
    const bool isMatrix = std::holds_alternative<Mat_<double>>(term.value);
    refuseText(term.position, "expected " + expected + ", but found " +
                                  (number != nullptr ? format("%g", *number)
                                   : isMatrix        ? "a matrix"
                                                     : "an image or a parameter"));
}

template <Expr (*FUNCTION)(const Expr&)>
Function ofOne() {
    return {"x", 1, 1, [](const Call& call) -> Value { return FUNCTION(call.image(0)); }};
}

template <Expr (*FUNCTION)(const Expr&, const Expr&)>
Function ofTwo(const char* parameters) {
    return {parameters, 2, 2,
            [](const Call& call) -> Value { return FUNCTION(call.image(0), call.image(1)); }};
}

template <Expr (*FUNCTION)(const Expr&, const Expr&, const Expr&)>
Function ofThree(const char* parameters) {
    return {parameters, 3, 3, [](const Call& call) -> Value {
                return FUNCTION(call.image(0), call.image(1), call.image(2));
            }};
}

/// The root of a number is a number, so that it can be a sigma.
Value callSqrt(const Call& call) {
    return call.terms[0].isNumber() ? Value(std::sqrt(call.number(0))) : sqrt(call.image(0));
}

Value callMerge(const Call& call) {
    std::vector<Expr> parts;
    for (const Term& term : call.terms) {
        parts.push_back(term.image());
    }
    return merge(parts);
}

Value callGray(const Call& call) {
    return gray(call.image(0), call.integer(1, GRAY_BT601), call.integer(2, ORDER_BGR));
}

Value callGaussian(const Call& call) {
    return gaussian(call.image(0), call.number(1), call.number(2));
}

Value callSharpen(const Call& call) {
    return sharpen(call.image(0), call.number(1, 1));
}

Value callConvolve(const Call& call) {
    return convolve(call.image(0), call.counted(call.terms[1].matrix()));
}

template <Expr (*FUNCTION)(const Expr&, int, int)>
Function ofBox() {
    return {"x, width, height = width", 2, 3, [](const Call& call) -> Value {
                return FUNCTION(call.image(0), call.integer(1), call.integer(2));
            }};
}

Value callSobel(const Call& call) {
    return sobel(call.image(0), call.integer(1), call.integer(2), call.integer(3, 3));
}

Value callScharr(const Call& call) {
    return scharr(call.image(0), call.integer(1), call.integer(2));
}

Value callLaplacian(const Call& call) {
    return laplacian(call.image(0), call.integer(1, 1));
}

Value callUnsharp(const Call& call) {
    return unsharp(call.image(0), call.number(1), call.number(2, 1), call.number(3));
}

Value callMedian(const Call& call) {
    return median(call.image(0), call.integer(1));
}

Value callBilateral(const Call& call) {
    return bilateral(call.image(0), call.integer(1), call.number(2), call.number(3));
}

Mat_<double> shapeOf(int shape, const Term& width, const Term& height) {
    constexpr int MAX_SIDE = 1001;
    for (const Term* side : {&width, &height}) {
        if (side->integer() < 1 || side->integer() > MAX_SIDE) {
            refuseKind(*side, format("a side from 1 to %d", MAX_SIDE));
        }
    }
    return getStructuringElement(shape, {width.integer(), height.integer()});
}

template <int SHAPE>
Function ofShape() {
    return {"width, height = width", 1, 2, [](const Call& call) -> Value {
                return call.counted(shapeOf(SHAPE, call.terms.front(), call.terms.back()));
            }};
}

/// A number stands for a square.
Mat_<double> elementOf(const Call& call, size_t i) {
    const Term& term = call.terms[i];
    return call.counted(term.isNumber() ? shapeOf(MORPH_RECT, term, term) : term.matrix());
}

template <Expr (*FUNCTION)(const Expr&, InputArray, int)>
Function ofElement() {
    return {"x, element, iterations = 1", 2, 3, [](const Call& call) -> Value {
                return FUNCTION(call.image(0), elementOf(call, 1), call.integer(2, 1));
            }};
}

Value callMorphology(const Call& call) {
    return morphology(call.image(0), call.integer(1), elementOf(call, 2), call.integer(3, 1));
}

}  // namespace

Expr Term::image() const {
    if (std::holds_alternative<Mat_<double>>(value)) {
        refuseKind(*this, "an image or a number");
    }
    return isNumber() ? Expr(std::get<double>(value)) : std::get<Expr>(value);
}

double Term::number() const {
    if (!isNumber()) {
        refuseKind(*this, "a constant number");
    }
    return std::get<double>(value);
}

int Term::integer() const {
    constexpr double LARGEST = 1e9;
    if (number() != std::floor(number()) || std::abs(number()) > LARGEST) {
        refuseKind(*this, "a whole number up to 1e9");
    }
    return static_cast<int>(number());
}

Mat_<double> Term::matrix() const {
    if (!std::holds_alternative<Mat_<double>>(value)) {
        refuseKind(*this, "a matrix such as [[1, 2], [3, 4]]");
    }
    return std::get<Mat_<double>>(value);
}

const std::map<std::string, Function, std::less<>>& functions() {
    static const std::map<std::string, Function, std::less<>> BY_NAME{
        {"abs", ofOne<abs>()},
        {"floor", ofOne<floor>()},
        {"round", ofOne<round>()},
        {"exp", ofOne<exp>()},
        {"log", ofOne<log>()},
        {"isnan", ofOne<isnan>()},
        {"u8", ofOne<u8>()},
        {"u16", ofOne<u16>()},
        {"min", ofTwo<min>("a, b")},
        {"max", ofTwo<max>("a, b")},
        {"pow", ofTwo<pow>("base, exponent")},
        {"clamp", ofThree<clamp>("x, low, high")},
        {"select", ofThree<select>("condition, then, otherwise")},
        {"sqrt", {"x", 1, 1, callSqrt}},
        {"merge", {"a, b, ...", 1, CV_CN_MAX, callMerge}},
        {"gray", {"x, method = GRAY_BT601, order = ORDER_BGR", 1, 3, callGray}},
        {"gaussian", {"x, sigma, sigmaY = sigma", 2, 3, callGaussian}},
        {"sharpen", {"x, amount = 1", 1, 2, callSharpen}},
        {"convolve", {"x, [[...], ...]", 2, 2, callConvolve}},
        {"blur", ofBox<blur>()},
        {"boxSum", ofBox<boxSum>()},
        {"sobel", {"x, dx, dy, ksize = 3", 3, 4, callSobel}},
        {"scharr", {"x, dx, dy", 3, 3, callScharr}},
        {"laplacian", {"x, ksize = 1", 1, 2, callLaplacian}},
        {"unsharp", {"x, sigma, amount = 1, threshold = 0", 2, 4, callUnsharp}},
        {"median", {"x, ksize", 2, 2, callMedian}},
        {"bilateral", {"x, d, sigmaColor, sigmaSpace", 4, 4, callBilateral}},
        {"erode", ofElement<erode>()},
        {"dilate", ofElement<dilate>()},
        {"morphology", {"x, op, element, iterations = 1", 3, 4, callMorphology}},
        {"rect", ofShape<MORPH_RECT>()},
        {"cross", ofShape<MORPH_CROSS>()},
        {"disc", ofShape<MORPH_ELLIPSE>()},
    };
    return BY_NAME;
}

const std::map<std::string, Value, std::less<>>& predefinedNames() {
    static const auto BY_NAME = [] {
        std::map<std::string, Value, std::less<>> names{
            {"in", Expr::input()}, {"col", Expr::col()}, {"row", Expr::row()}};
        for (int i = 0; i < limits::INPUTS; ++i) {
            names.emplace(format("in%d", i), Expr::input(i));
        }
        const std::map<std::string, double> options{
            {"GRAY_BT601", GRAY_BT601},      {"GRAY_BT709", GRAY_BT709},
            {"GRAY_AVERAGE", GRAY_AVERAGE},  {"ORDER_BGR", ORDER_BGR},
            {"ORDER_RGB", ORDER_RGB},        {"MORPH_ERODE", MORPH_ERODE},
            {"MORPH_DILATE", MORPH_DILATE},  {"MORPH_OPEN", MORPH_OPEN},
            {"MORPH_CLOSE", MORPH_CLOSE},    {"MORPH_GRADIENT", MORPH_GRADIENT},
            {"MORPH_TOPHAT", MORPH_TOPHAT},  {"MORPH_BLACKHAT", MORPH_BLACKHAT},
            {"MORPH_HITMISS", MORPH_HITMISS}};
        names.insert(options.begin(), options.end());
        return names;
    }();
    return BY_NAME;
}

}  // namespace cv::oclfilters
