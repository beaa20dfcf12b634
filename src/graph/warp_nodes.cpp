// The warps as nodes.

#include "filters/warp/warp.hpp"
#include "graph/composite.hpp"

namespace cv::oclfilters {
namespace {

Sampler samplerOf(const Arguments& arguments, int method, int border) {
    Sampler sampler = Sampler::of(arguments, "method", method, border, {});
    if (sampler.isTransparent) {
        arguments.refuse(
            "the border is BORDER_TRANSPARENT, but a formula has nothing behind it; use another, "
            "and select");
    }
    return sampler;
}

Builtin::Output outputOf(const Sampler& sampler) {
    return sampler.taps == 1 ? Builtin::Output::SOURCE_VALUES : Builtin::Output::ROUNDED_FLOATS;
}

/// The name and the count of a warp's numbers, and how they give the matrix from output to source.
struct Numbers {
    const char* name;
    size_t count;
    Matx33d (*matrixOf)(const Arguments& arguments, const Scalars& numbers, Size output,
                        bool isInverse);
};

Matx33d ofEntries(const Arguments& arguments, const Scalars& entries, Size /*output*/,
                  bool isInverse) {
    return towardsSource(arguments, "matrix", entries, isInverse);
}

Matx33d ofCorners(const Arguments& arguments, const Scalars& corners, Size output,
                  bool /*isInverse*/) {
    return towardsSource(arguments, "the matrix of the corners", towardsCorners(corners, output),
                         true);
}

Expr warped(const char* name, const Numbers& kind, const Expr& x, const std::vector<Expr>& numbers,
            const Expr& width, const Expr& height, int method, int border) {
    const Arguments arguments(name);
    const Sampler sampler = samplerOf(arguments, method & ~WARP_INVERSE_MAP, border);
    if (numbers.size() != kind.count) {
        arguments.refuse(
            format("%s has %zu numbers; use %zu", kind.name, numbers.size(), kind.count));
    }
    std::vector<Scalar> scalars{{"width", Scalar::SIDE, width}, {"height", Scalar::SIDE, height}};
    for (const Expr& number : numbers) {
        scalars.push_back({kind.name, Scalar::FINITE, number});
    }
    const auto matrixOf = [=](const Scalars& values) {
        return kind.matrixOf(arguments, {values.begin() + 2, values.end()}, givenSize({}, values),
                             (method & WARP_INVERSE_MAP) != 0);
    };
    const auto size = [=](Size argument, const Scalars& values) {
        // This refuses a singular matrix, with its position in the text.
        std::ignore = matrixOf(values);
        return givenSize(argument, values);
    };
    const auto passes = [=](const Builtin::Use& use) {
        return Sequence::of(std::make_shared<Warp>(sampler, use.argumentSize, matrixOf(use.scalars),
                                                   Shape{use.size, use.outputType}));
    };
    return sized({x}, {name, {1.0 * method, 1.0 * border}}, std::move(scalars),
                 {always(outputOf(sampler)), size, passes});
}

}  // namespace

std::vector<Expr> entriesOf(InputArray matrix) {
    const Mat_<double> numbers =
        Arguments("entriesOf").imageOfAnyDepth("matrix", matrix).onHost().clone().reshape(1);
    return {numbers.begin(), numbers.end()};
}

Expr warpAffine(const Expr& x, const std::vector<Expr>& matrix, const Expr& width,
                const Expr& height, int method, int border) {
    return warped("warpAffine", {"matrix", 6, ofEntries}, x, matrix, width, height, method, border);
}

Expr warpPerspective(const Expr& x, const std::vector<Expr>& matrix, const Expr& width,
                     const Expr& height, int method, int border) {
    return warped("warpPerspective", {"matrix", 9, ofEntries}, x, matrix, width, height, method,
                  border);
}

Expr straighten(const Expr& x, const std::vector<Expr>& corners, const Expr& width,
                const Expr& height, int method, int border) {
    return warped("straighten", {"corners", 8, ofCorners}, x, corners, width, height, method,
                  border);
}

Expr sample(const Expr& x, const Expr& u, const Expr& v, int method, int border) {
    const Arguments arguments("sample");
    const Sampler sampler = samplerOf(arguments, method, border);
    // The product keeps the map in floats, whatever u and v are stored as.
    const Expr map = merge(u * 1, v);
    const auto check = [=](const std::vector<int>& types) {
        if (types[1] != CV_32FC2) {
            arguments.refuse(
                format("u and v have %d channels together; use one each", CV_MAT_CN(types[1])));
        }
    };
    const auto passes = [=](const Builtin::Use& use) {
        return Sequence::of(
            std::make_shared<Warp>(sampler, use.argumentSize, Warp::Positions::FLOAT_PAIRS, false,
                                   Shape{use.size, use.outputType}),
            2);
    };
    return sized(
        {x, map}, {"sampleAt", {1.0 * method, 1.0 * border}},
        {{"u", Scalar::SIDE, map.width()}, {"v", Scalar::SIDE, map.height()}},
        {always(outputOf(sampler)), givenSize, passes, {}, Builtin::Scope::NEW_SIZE, check});
}

}  // namespace cv::oclfilters
