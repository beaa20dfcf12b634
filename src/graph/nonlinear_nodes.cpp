// The rank filters and the bilateral filter as nodes.

#include "filters/bilateral/bilateral.hpp"
#include "filters/median/median.hpp"
#include "filters/morphology/morphology.hpp"
#include "graph/builtin.hpp"
#include "graph/node.hpp"

namespace cv::oclfilters {
namespace {

/// An erosion, a dilation, an opening or a closing.
Expr morphed(const Expr& x, Morphology morphology, int op) {
    morphology.op = op;
    morphology.kernel =
        Mat(morphology.kernel != 0);  // This makes a new matrix, which the caller cannot change.
    Builtin::Call call{"morphology", {1.0 * op, 1.0 * morphology.iterations}, morphology.kernel};
    // An element that leaves out its centre can lie wholly outside the image and give the neutral
    // value. That depends on the depth, so a float must not be stored any narrower.
    const Op source = ExprNode::of(x).action.op;
    const bool mayNarrow = morphology.kernel.at<uchar>(morphology.anchor) != 0 ||
                           source == Op::INPUT || source == Op::TO_DEPTH;
    return filtered(mayNarrow ? x : x * 1, std::move(call), Builtin::Output::SOURCE_VALUES,
                    [=](int /*depth*/, int type) { return morphology.passes(type); });
}

Expr morphologyOf(const char* name, const Expr& x, int op, InputArray element, int iterations) {
    const auto morphology = Morphology::of(Arguments(name), op, element, {-1, -1}, iterations);
    const auto step = [&](int simpleOp) { return morphed(x, morphology, simpleOp); };
    const auto stepWhere = [&](int entry, int simpleOp, double ifNowhere) {
        Morphology part = morphology;
        part.kernel = Mat(morphology.kernel == entry);
        return countNonZero(part.kernel) > 0 ? morphed(x, part, simpleOp) : ifNowhere;
    };
    switch (op) {
    case MORPH_GRADIENT:
        return step(MORPH_DILATE) - step(MORPH_ERODE);
    case MORPH_TOPHAT:
        return x - step(MORPH_OPEN);
    case MORPH_BLACKHAT:
        return step(MORPH_CLOSE) - x;
    case MORPH_HITMISS:
        return min(255 - max(0, stepWhere(-1, MORPH_DILATE, 0)), stepWhere(1, MORPH_ERODE, 255));
    default:
        return step(op);
    }
}

}  // namespace

Expr median(const Expr& x, int ksize) {
    checkMedianSide(Arguments("median"), ksize);
    return filtered(x, {"median", {1.0 * ksize}}, Builtin::Output::SOURCE_VALUES,
                    [=](int /*depth*/, int type) { return Sequence::of(makeMedian(ksize, type)); });
}

Expr erode(const Expr& x, InputArray element, int iterations) {
    return morphologyOf("erode", x, MORPH_ERODE, element, iterations);
}

Expr dilate(const Expr& x, InputArray element, int iterations) {
    return morphologyOf("dilate", x, MORPH_DILATE, element, iterations);
}

Expr morphology(const Expr& x, int op, InputArray element, int iterations) {
    return morphologyOf("morphology", x, op, element, iterations);
}

Expr bilateral(const Expr& x, int d, double sigmaColor, double sigmaSpace) {
    const auto weights = Bilateral::Weights::of(Arguments("bilateral"), d, sigmaColor, sigmaSpace);
    return filtered(x, {"bilateral", {1.0 * d, sigmaColor, sigmaSpace}},
                    Builtin::Output::ROUNDED_FLOATS, [=](int depth, int type) {
                        return Sequence::of(std::make_shared<Bilateral>(weights, depth, type));
                    });
}

}  // namespace cv::oclfilters
