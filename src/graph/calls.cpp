// Calls of the table's operations from C++, where any number may be a formula.

#include "core/arguments.hpp"
#include "graph/late.hpp"
#include "opencv2/oclfilters/operations.hpp"

namespace cv::oclfilters {
namespace {

struct ValueOf {
    Value operator()(double number) const { return number; }
    Value operator()(const Expr& formula) const { return formula; }

    Value operator()(const Mat& matrix) const {
        return Arguments("callOperation").kernel("a matrix", matrix);
    }

    Value operator()(const std::vector<std::vector<Expr>>& entries) const {
        std::vector<Terms> rows;
        for (const std::vector<Expr>& row : entries) {
            Terms& terms = rows.emplace_back();
            for (const Expr& entry : row) {
                terms.push_back({entry, {}});
            }
        }
        return matrixOf(rows);
    }
};

}  // namespace

Expr callOperation(const String& name, const std::vector<OperationArgument>& arguments) {
    const NamedOperation* operation = findOperation(name);
    if (operation == nullptr) {
        Arguments("callOperation")
            .refuse("there is no operation " + inQuotes(name) + "; see listOperations");
    }
    // A table that is given as a Mat keeps its depth and channels, which a matrix in text does not
    // have.
    if (name == "lut" && arguments.size() == 2 && std::holds_alternative<Mat>(arguments[1])) {
        const Term x{std::visit(ValueOf(), arguments[0]), {}};
        return lut(x.image(), std::get<Mat>(arguments[1]));
    }
    Terms terms;
    for (const OperationArgument& argument : arguments) {
        terms.push_back({std::visit(ValueOf(), argument), {}});
    }
    const Term result{LateCall::orNow(*operation, operation->signature.completed(name, {}, terms)),
                      {}};
    if (result.isMatrix()) {
        Arguments("callOperation")
            .refuse(name + " gives an element for morphology; use getStructuringElement");
    }
    return result.image();
}

Expr gaussian(const Expr& x, const Expr& sigmaX, const Expr& sigmaY) {
    return callOperation("gaussian", {x, sigmaX, sigmaY});
}

Expr sharpen(const Expr& x, const Expr& amount) {
    return callOperation("sharpen", {x, amount});
}

Expr blur(const Expr& x, const Expr& width, const Expr& height) {
    return callOperation("blur", {x, width, height});
}

Expr boxSum(const Expr& x, const Expr& width, const Expr& height) {
    return callOperation("boxSum", {x, width, height});
}

Expr unsharp(const Expr& x, const Expr& sigma, const Expr& amount, const Expr& threshold) {
    return callOperation("unsharp", {x, sigma, amount, threshold});
}

Expr median(const Expr& x, const Expr& ksize) {
    return callOperation("median", {x, ksize});
}

Expr bilateral(const Expr& x, const Expr& d, const Expr& sigmaColor, const Expr& sigmaSpace) {
    return callOperation("bilateral", {x, d, sigmaColor, sigmaSpace});
}

Expr guided(const Expr& guide, const Expr& x, const Expr& radius, const Expr& eps) {
    return callOperation("guided", {guide, x, radius, eps});
}

Expr detail::morphologyOfSquare(const Expr& x, int op, const Expr& side, int iterations) {
    return callOperation("morphology", {x, 1.0 * op, side, 1.0 * iterations});
}

}  // namespace cv::oclfilters
