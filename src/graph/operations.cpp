#include "graph/operations.hpp"

#include <algorithm>
#include <cmath>

#include <opencv2/imgproc.hpp>

#include "opencv2/oclfilters/operations.hpp"

namespace cv::oclfilters {
namespace {

// The kinds of arguments, each with its type in C++.

struct Image {
    static constexpr auto KIND = Signature::IMAGE;
    using Type = const Expr&;
    static Expr of(const Term& term) { return term.image(); }
};

struct Number {
    static constexpr auto KIND = Signature::NUMBER;
    using Type = double;
    static double of(const Term& term) { return term.number(); }
};

struct Integer {
    static constexpr auto KIND = Signature::INTEGER;
    using Type = int;
    static int of(const Term& term) { return term.integer(); }
};

struct Matrix {
    static constexpr auto KIND = Signature::MATRIX;
    using Type = InputArray;
    static Mat of(const Term& term) { return term.matrix(); }
};

struct Element : Matrix {
    static constexpr auto KIND = Signature::ELEMENT;
};

/// Makes the entry of a C++ function with arguments of these kinds.
template <class... Kinds>
struct Takes {
    using Function = Expr (*)(typename Kinds::Type...);

    static NamedOperation entry(const char* name, Function function, const char* parameters,
                                const char* help, const char* example) {
        const auto make = [=](const Terms& terms) {
            return call(function, terms, std::index_sequence_for<Kinds...>());
        };
        return {name, {parameters, {Kinds::KIND...}}, make, help, example};
    }

    template <size_t... PLACES>
    static Value call(Function function, const Terms& terms,
                      std::index_sequence<PLACES...> /*places*/) {
        // Braces convert from left to right, so the first mistake is the one that is reported.
        return std::apply(
            function, std::tuple<decltype(Kinds::of(terms[0]))...>{Kinds::of(terms[PLACES])...});
    }
};

std::vector<Expr> imagesOf(const Terms& terms) {
    std::vector<Expr> images;
    for (const Term& term : terms) {
        images.push_back(term.image());
    }
    return images;
}

/// The entry of a function that is one node of its arguments.
NamedOperation node(const char* name, const Action& action, const char* parameters,
                    const char* help, const char* example = "in") {
    const auto make = [=](const Terms& terms) -> Value {
        // The root of a number is a number, so that it can be a sigma.
        if (action.op == Op::SQRT && terms[0].isNumber()) {
            return std::sqrt(terms[0].number());
        }
        return action.op == Op::MERGE ? merge(imagesOf(terms))
                                      : ExprNode::make(action, imagesOf(terms));
    };
    return {name, {parameters, {}}, make, help, example, action};
}

NamedOperation shape(const char* name, int kind, const char* help) {
    const auto make = [=](const Terms& terms) -> Value {
        return Mat_<double>(getStructuringElement(kind, {terms[0].side(), terms[1].side()}));
    };
    return {
        name, {"width, height = width", {Signature::INTEGER, Signature::INTEGER}}, make, help, "9"};
}

using Group = std::pair<const char*, std::vector<NamedOperation>>;

// clang-format off
std::vector<Group> table() {
    return {
    {"Filters", {
        Takes<Image, Integer, Integer>::entry("gray", gray, "x, method = GRAY_BT601, order = ORDER_BGR",
            "One gray channel, as toGray gives", "in, GRAY_BT709"),
        Takes<Image, Number, Number>::entry("gaussian", gaussian, "x, sigma, sigmaY = sigma",
            "A Gaussian blur, as GaussianBlur gives with Size()", "in, 2.5"),
        Takes<Image, Integer, Integer>::entry("blur", blur, "x, width, height = width",
            "The mean of a window", "in, 15"),
        Takes<Image, Integer, Integer>::entry("boxSum", boxSum, "x, width, height = width",
            "The sum of a window", "in, 2, 1"),
        Takes<Image, Integer>::entry("median", median, "x, ksize",
            "The median of a square with an odd side", "in, 5"),
        Takes<Image, Integer, Number, Number>::entry("bilateral", bilateral, "x, d, sigmaColor, sigmaSpace",
            "Smooths a disc of diameter d, and keeps edges", "in, 9, 40, 3"),
        Takes<Image, Number>::entry("sharpen", sharpen, "x, amount = 1",
            "Sharpens with a 3x3 kernel", "in, 0.5"),
        Takes<Image, Number, Number, Number>::entry("unsharp", unsharp, "x, sigma, amount = 1, threshold = 0",
            "Adds the detail that a Gaussian removes, as unsharpMask does", "in, 3, 1.5"),
        Takes<Image, Integer, Integer, Integer>::entry("sobel", sobel, "x, dx, dy, ksize = 3",
            "A derivative, as Sobel gives", "in, 1, 0"),
        Takes<Image, Integer, Integer>::entry("scharr", scharr, "x, dx, dy",
            "A first derivative, as Scharr gives", "in, 0, 1"),
        Takes<Image, Integer>::entry("laplacian", laplacian, "x, ksize = 1",
            "The sum of the second derivatives", "in, 3"),
        Takes<Image, Element, Integer>::entry("erode", erode, "x, element, iterations = 1",
            "The minimum under an element", "in, 3"),
        Takes<Image, Element, Integer>::entry("dilate", dilate, "x, element, iterations = 1",
            "The maximum under an element", "in, disc(9)"),
        Takes<Image, Integer, Element, Integer>::entry("morphology", morphology, "x, op: MORPH_, element, iterations = 1",
            "As morphologyEx; MORPH_HITMISS is for images of 0 and 255", "in, MORPH_OPEN, 5"),
        Takes<Image, Matrix>::entry("convolve", convolve, "x, kernel",
            "As filter2D: the kernel is not flipped", "in, [[0, -1, 0], [-1, 5, -1], [0, -1, 0]]"),
    }},
    {"Changes of size", {
        Takes<Image, Image, Image, Integer>::entry("resize", resize, "x, width, height, method = INTER_LINEAR",
            "Resamples to this size", "in, 640, 480, INTER_AREA"),
        Takes<Image, Image, Integer>::entry("scale", scale, "x, factor, method = INTER_LINEAR",
            "Resamples to this many times the size, rounded", "in, 0.5, INTER_LANCZOS3_AA"),
        Takes<Image, Image, Integer>::entry("resizeLike", resizeLike, "x, like, method = INTER_LINEAR",
            "Resamples to the size of another value", "scale(in, 1/8), in"),
        Takes<Image>::entry("pyrDown", pyrDown, "x",
            "Blurs and halves", "in"),
        Takes<Image, Image>::entry("pyrUp", pyrUp, "x, like",
            "Doubles and blurs, to the size of another value", "pyrDown(in), in"),
        Takes<Image, Image, Image, Image, Image>::entry("crop", crop, "x, left, top, width, height",
            "A rectangle that lies inside the image", "in, 8, 8, 32, 24"),
        Takes<Image, Image, Image, Image, Image, Number>::entry("pad", pad, "x, left, top, right, bottom, value = 0",
            "Adds pixels of one value on each side", "in, 0, 20, 0, 20, 114"),
    }},
    {"Sizes", {
        node("width", {Op::WIDTH}, "x", "How many columns a value has"),
        node("height", {Op::HEIGHT}, "x", "How many rows a value has"),
    }},
    {"Arithmetic", {
        node("abs", {Op::ABS}, "x", "The magnitude"),
        node("floor", {Op::FLOOR}, "x", "Rounds down"),
        node("round", {Op::ROUND}, "x", "Rounds to the nearest whole number, with ties to even"),
        node("sqrt", {Op::SQRT}, "x", "The square root, correctly rounded"),
        node("exp", {Op::EXP}, "x", "As in C, within 1e-5 relative", "in / 50"),
        node("log", {Op::LOG}, "x", "As in C, within 1e-5 relative", "in + 1"),
        node("pow", {Op::POW}, "base, exponent", "As in C, within 1e-5 relative", "in, 0.9"),
        node("isnan", {Op::IS_NAN}, "x", "1 for NaN, and 0 for any other value"),
        node("min", {Op::MIN}, "a, b", "The smaller, or a if either is NaN", "in, 200"),
        node("max", {Op::MAX}, "a, b", "The larger, or a if either is NaN", "in, 50"),
        Takes<Image, Image, Image>::entry("clamp", clamp, "x, low, high",
            "The same as min(max(x, low), high)", "in, 50, 200"),
        node("select", {Op::SELECT}, "condition, then, otherwise",
            "The last where the condition is 0, and elsewhere the second", "in > 128, in, 0"),
    }},
    {"Channels and depths", {
        node("merge", {Op::MERGE}, "a, ...", "The channels of all the parts, in order", "in[2], in[1], in[0]"),
        node("u8", {Op::TO_DEPTH, 0, CV_8U}, "x", "Rounds and saturates to CV_8U"),
        node("u16", {Op::TO_DEPTH, 0, CV_16U}, "x", "Rounds and saturates to CV_16U"),
        node("s16", {Op::TO_DEPTH, 0, CV_16S}, "x", "Rounds and saturates to CV_16S"),
        node("f16", {Op::TO_HALF}, "x", "Rounds to CV_16F; from 65520 on that is infinity"),
        node("f32", {Op::TO_DEPTH, 0, CV_32F}, "x", "The same values, as CV_32F"),
    }},
    {"Elements for morphology", {
        shape("rect", MORPH_RECT, "A rectangle"),
        shape("cross", MORPH_CROSS, "A row and a column through the centre"),
        shape("disc", MORPH_ELLIPSE, "A disc or an ellipse"),
    }},
    };
}
// clang-format on

}  // namespace

const std::map<std::string, int, std::less<>>& optionNames() {
#define OCLFILTERS_NAMED(option) \
    { #option, option }
    static const std::map<std::string, int, std::less<>> BY_NAME{
        OCLFILTERS_NAMED(GRAY_BT601),         OCLFILTERS_NAMED(GRAY_BT709),
        OCLFILTERS_NAMED(GRAY_AVERAGE),       OCLFILTERS_NAMED(ORDER_BGR),
        OCLFILTERS_NAMED(ORDER_RGB),          OCLFILTERS_NAMED(MORPH_ERODE),
        OCLFILTERS_NAMED(MORPH_DILATE),       OCLFILTERS_NAMED(MORPH_OPEN),
        OCLFILTERS_NAMED(MORPH_CLOSE),        OCLFILTERS_NAMED(MORPH_GRADIENT),
        OCLFILTERS_NAMED(MORPH_TOPHAT),       OCLFILTERS_NAMED(MORPH_BLACKHAT),
        OCLFILTERS_NAMED(MORPH_HITMISS),      OCLFILTERS_NAMED(INTER_NEAREST),
        OCLFILTERS_NAMED(INTER_LINEAR),       OCLFILTERS_NAMED(INTER_CUBIC),
        OCLFILTERS_NAMED(INTER_AREA),         OCLFILTERS_NAMED(INTER_LANCZOS4),
        OCLFILTERS_NAMED(INTER_LINEAR_EXACT), OCLFILTERS_NAMED(INTER_NEAREST_EXACT),
        OCLFILTERS_NAMED(INTER_LINEAR_AA),    OCLFILTERS_NAMED(INTER_CUBIC_AA),
        OCLFILTERS_NAMED(INTER_LANCZOS3_AA)};
#undef OCLFILTERS_NAMED
    return BY_NAME;
}

const std::vector<NamedOperation>& operations() {
    static const auto ALL = [] {
        std::vector<NamedOperation> all;
        for (auto& [group, members] : table()) {
            for (NamedOperation& member : members) {
                all.emplace_back(std::move(member)).group = group;
            }
        }
        return all;
    }();
    return ALL;
}

const NamedOperation* findOperation(std::string_view name) {
    const auto found =
        std::find_if(operations().begin(), operations().end(),
                     [&](const NamedOperation& known) { return known.name == name; });
    return found != operations().end() ? &*found : nullptr;
}

std::string spelling(Op op, int index) {
    static const std::map<Op, const char*> SIGNS{
        {Op::COLUMN, "col"},    {Op::ROW, "row"},    {Op::NEGATE, "-"},         {Op::ADD, "+"},
        {Op::SUBTRACT, "-"},    {Op::MULTIPLY, "*"}, {Op::DIVIDE, "/"},         {Op::LESS, "<"},
        {Op::LESS_EQUAL, "<="}, {Op::GREATER, ">"},  {Op::GREATER_EQUAL, ">="}, {Op::EQUAL, "=="},
        {Op::NOT_EQUAL, "!="}};
    if (const auto sign = SIGNS.find(op); sign != SIGNS.end()) {
        return sign->second;
    }
    if (op == Op::TO_DEPTH && index == CV_16F) {
        op = Op::TO_HALF;
    }
    const auto named =
        std::find_if(operations().begin(), operations().end(), [&](const NamedOperation& known) {
            return known.action && known.action->op == op &&
                   (op != Op::TO_DEPTH || known.action->index == index);
        });
    CV_Assert(named != operations().end());
    return named->name;
}

std::vector<OperationInfo> listOperations() {
    std::vector<OperationInfo> listed;
    for (const NamedOperation& known : operations()) {
        listed.push_back({known.group, known.name, known.signature.spelledOut(), known.help,
                          known.name + "(" + known.example + ")"});
    }
    return listed;
}

}  // namespace cv::oclfilters
