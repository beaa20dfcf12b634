#include "graph/operations.hpp"

#include <algorithm>
#include <cmath>

#include <opencv2/imgproc.hpp>

#include "graph/formulas.hpp"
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
    static int of(const Term& term) { return term.rounded(); }
};

struct Matrix {
    static constexpr auto KIND = Signature::MATRIX;
    using Type = InputArray;
    static Mat of(const Term& term) { return term.matrix(); }
};

struct Element : Matrix {
    static constexpr auto KIND = Signature::ELEMENT;
};

struct Line : Matrix {
    static constexpr auto KIND = Signature::LINE;
};
template <int COLUMNS>
struct Entries {
    static constexpr auto KIND = Signature::ENTRIES;
    using Type = const std::vector<Expr>&;
    static std::vector<Expr> of(const Term& term) { return term.entries(COLUMNS); }
};
struct Flag {
    static constexpr auto KIND = Signature::INTEGER;
    using Type = bool;
    static bool of(const Term& term) { return term.number() != 0; }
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

/// The entry of a function that takes its arguments two at a time, from the left.
NamedOperation chain(const char* name, Op op, const char* help, const char* example) {
    const auto make = [=](const Terms& terms) {
        Term all = terms.front();
        for (size_t i = 1; i < terms.size(); ++i) {
            all.value = combined(op, all, terms[i]);
        }
        return all.isNumber() ? all.value : all.image();
    };
    return {name, {"a, ...", {}}, make, help, example, Action{op}};
}

NamedOperation shape(const char* name, int kind, const char* help) {
    const auto make = [=](const Terms& terms) { return elementOf(kind, terms[0], terms[1]); };
    return {name, {"width, height = width", {}}, make, help, "9"};
}

NamedOperation lookUp(const char* name, const char* help, const char* example) {
    const auto make = [](const Terms& terms) -> Value {
        return terms[1].isMatrix() ? lut(terms[0].image(), terms[1].matrix())
                                   : lut(terms[0].image(), terms[1].image());
    };
    return {name, {"x, table", {}}, make, help, example, Action{Op::LOOK_UP}};
}

using Group = std::pair<const char*, std::vector<NamedOperation>>;

// clang-format off
std::vector<Group> table() {
    return {
    {"Filters", {
        Takes<Image, Integer, Integer>::entry("gray", gray, "x, method = GRAY_BT601, order = ORDER_BGR",
            "One gray channel with the weights of toGray, not yet rounded", "in, GRAY_BT709"),
        Takes<Image, Number, Number>::entry("gaussian", gaussian, "x, sigma, sigmaY = sigma",
            "A Gaussian blur, as GaussianBlur gives with Size(); a sigma of 0 does not blur", "in, 2.5"),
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
        Takes<Image, Number, Image, Image>::entry("unsharp", withDetailAdded, "x, sigma, amount = 1, threshold = 0",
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
        Takes<Image, Line, Line>::entry("sepConvolve", sepConvolve, "x, kernelX, kernelY = kernelX",
            "As sepFilter2D", "in, [0.25, 0.5, 0.25]"),
        Takes<Image, Image, Integer, Image>::entry("guided", guided, "guide, x, radius, eps",
            "Smooths x and keeps the guide's edges, as guidedFilter does", "in, in, 8, 400"),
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
    {"Warps", {
        Takes<Image, Entries<3>, Image, Image, Integer, Integer>::entry("warpAffine", warpAffine,
            "x, matrix, width, height, method = INTER_LINEAR, border = BORDER_CONSTANT",
            "Moves, turns and scales by a matrix of 2 rows", "in, [[1, 0.2, -5], [0, 1, 0]], width(in), height(in)"),
        Takes<Image, Entries<3>, Image, Image, Integer, Integer>::entry("warpPerspective", warpPerspective,
            "x, matrix, width, height, method = INTER_LINEAR, border = BORDER_CONSTANT",
            "Moves the pixels in perspective, by a matrix of 3 rows", "in, [[1, 0, 0], [0, 1, 0], [0, 0.001, 1]], 640, 480"),
        Takes<Image, Entries<2>, Image, Image, Integer, Integer>::entry("straighten", straighten,
            "x, corners, width, height, method = INTER_LINEAR, border = BORDER_CONSTANT",
            "Fills the image with what lies within four corners, clockwise from the top left",
            "in, [[9, 4], [60, 8], [55, 44], [3, 40]], 210, 297"),
        Takes<Image, Image, Image, Integer, Integer>::entry("sample", sample,
            "x, u, v, method = INTER_LINEAR, border = BORDER_CONSTANT",
            "The value at column u and row v, as remap gives", "in, col + row / 4, row"),
    }},
    {"Colour", {
        Takes<Image, Integer>::entry("cvtColor", cvtColor, "x, code: COLOR_",
            "Converts colours in the units of the depth of x, so round with u8 after a filter", "in, COLOR_BGR2HSV"),
        Takes<Image, Image, Integer>::entry("fromYuv", fromYuv, "y, uv, standard = YUV_BT601",
            "BGR from the two planes of an NV12 frame", "u8(resize(in[0], 64, 48)), u8(resize(merge(in[1], in[2]), 32, 24))"),
        Takes<Image>::entry("toLinear", toLinear, "x",
            "Light from sRGB values, where white is 1", "in / 255"),
        Takes<Image>::entry("toSrgb", toSrgb, "x",
            "sRGB values from light, where white is 1", "2 * toLinear(in / 255)"),
        lookUp("lut", "The entry nearest to x, in a matrix or an image of one row or column", "in / 64, [0, 40, 128, 215, 255]"),
    }},
    {"Tone, thresholds and edges", {
        Takes<Image>::entry("equalize", equalize, "x",
            "Spreads the levels of 8 bits evenly, as equalizeHist does", "in"),
        Takes<Image, Image, Integer, Integer>::entry("clahe", clahe, "x, clipLimit = 40, across = 8, down = across",
            "Equalises each cell of a grid, with a limit on the contrast", "in, 2"),
        Takes<Image, Image, Image, Integer>::entry("threshold", threshold, "x, thresh, maxval = 255, type = THRESH_BINARY",
            "Compares with a threshold", "in, otsu(in)"),
        Takes<Image, Image, Integer, Integer, Integer, Image>::entry("adaptiveThreshold", adaptiveThreshold,
            "x, maxValue, adaptiveMethod: ADAPTIVE_, thresholdType: THRESH_, blockSize, C",
            "Compares with the mean around each pixel, less C", "in, 255, ADAPTIVE_THRESH_MEAN_C, THRESH_BINARY, 15, 4"),
        Takes<Image, Image, Image, Integer, Flag>::entry("canny", canny, "x, threshold1, threshold2, apertureSize = 3, L2gradient = 0",
            "Thin edges of 255, as Canny gives", "in, 50, 150"),
    }},
    {"Statistics of each channel", {
        Takes<Image>::entry("minOf", minOf, "x", "The lowest value", "in"),
        Takes<Image>::entry("maxOf", maxOf, "x", "The highest value", "in"),
        Takes<Image>::entry("meanOf", meanOf, "x", "The mean", "in"),
        Takes<Image>::entry("stdOf", stdOf, "x", "The standard deviation", "in"),
        Takes<Image, Image>::entry("percentile", percentile, "x, p",
            "The sample of rank floor(p / 100 * (n - 1)) among all n", "in, 99.5"),
        Takes<Image>::entry("otsu", otsu, "x", "The threshold that THRESH_OTSU picks, for 8 or 16 bits", "in"),
        Takes<Image>::entry("triangle", triangle, "x", "The threshold that THRESH_TRIANGLE picks, for 8 bits", "in"),
    }},
    {"Sizes", {
        node("width", {Op::WIDTH}, "x", "How many columns a value has"),
        node("height", {Op::HEIGHT}, "x", "How many rows a value has"),
    }},
    {"Arithmetic", {
        node("abs", {Op::ABS}, "x", "The magnitude"),
        node("floor", {Op::FLOOR}, "x", "Rounds down"),
        Takes<Image>::entry("ceil", ceil, "x", "Rounds up", "in / 2"),
        node("round", {Op::ROUND}, "x", "Rounds to the nearest whole number, with ties to even"),
        node("sqrt", {Op::SQRT}, "x", "The square root, correctly rounded"),
        node("exp", {Op::EXP}, "x", "As in C, within 1e-5 relative", "in / 50"),
        node("log", {Op::LOG}, "x", "As in C, within 1e-5 relative", "in + 1"),
        node("sin", {Op::SIN}, "x", "Takes radians, and is within 1e-6 for x up to 1e5", "col / 9"),
        node("cos", {Op::COS}, "x", "Takes radians, and is within 1e-6 for x up to 1e5", "2 * pi * in / 255"),
        node("atan2", {Op::ATAN2}, "y, x", "As in C, within 1e-6", "sobel(in, 0, 1), sobel(in, 1, 0)"),
        node("pow", {Op::POW}, "base, exponent", "As in C, within 1e-5 relative", "in, 0.9"),
        node("isnan", {Op::IS_NAN}, "x", "1 for NaN, and 0 for any other value"),
        chain("sum", Op::ADD, "The total, added from the left", "i = -1..1, in.at(i, 0) / 3"),
        chain("min", Op::MIN, "The smallest; a NaN counts only in first place", "in, 200"),
        chain("max", Op::MAX, "The largest; a NaN counts only in first place", "in[0], in[1], in[2]"),
        Takes<Image, Image, Image>::entry("mix", mix, "a, b, t",
            "The same as a + t * (b - a)", "gray(in), in, 1.5"),
        Takes<Image, Image, Image>::entry("clamp", clamp, "x, low, high",
            "The same as min(max(x, low), high)", "in, 50, 200"),
        node("select", {Op::SELECT}, "condition, then, otherwise",
            "Gives otherwise where the condition is 0, and then elsewhere", "in > 128, in, 0"),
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
        {Op::COLUMN, "col"},     {Op::ROW, "row"},           {Op::NEGATE, "-"},
        {Op::ADD, "+"},          {Op::SUBTRACT, "-"},        {Op::MULTIPLY, "*"},
        {Op::DIVIDE, "/"},       {Op::MODULO, "%"},          {Op::LESS, "<"},
        {Op::LESS_EQUAL, "<="},  {Op::GREATER, ">"},         {Op::GREATER_EQUAL, ">="},
        {Op::EQUAL, "=="},       {Op::NOT_EQUAL, "!="},      {Op::MULTIPLY_ADD, "fma"},
        {Op::BITS_OF, "bitsOf"}, {Op::FROM_BITS, "fromBits"}};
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
