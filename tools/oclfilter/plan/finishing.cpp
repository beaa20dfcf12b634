#include "plan/finishing.hpp"

#include <cfloat>

#include "text.hpp"

namespace oclfilter {
namespace {

double largestIn(int depth) {
    return depth == CV_8U ? UCHAR_MAX : depth == CV_16U ? USHRT_MAX : SHRT_MAX;
}

bool holds(int depth, double value) {
    return depth == CV_32F || (value == std::rint(value) && value <= largestIn(depth) &&
                               value >= (depth == CV_16S ? SHRT_MIN : 0));
}

}  // namespace

/// The depth that a formula asks for by how it ends, or -1.
int Finishing::ownDepthOf(const Expr& value) const {
    if (const int depth = shapes.depthOf(value); depth != CV_32F) {
        return depth == CV_16F ? CV_32F : depth;
    }
    // Arithmetic gives floats too, so f32 must be told apart from it. A pipeline of one result does
    // that: it takes the input's depth after arithmetic, and floats only after f32.
    const int alone = cv::oclfilters::Pipeline(value).outputType(shapes.types, shapes.sizes);
    return CV_MAT_DEPTH(alone) == CV_32F ? CV_32F : -1;
}

void Finishing::convert(Expr& value, int chosen, bool isAlone, Result& result) const {
    Samples& samples = result.samples;
    int own = ownDepthOf(value);
    // On an 8-bit file, a final u16 would make a picture that looks black.
    if (own == input.depth || (isAlone && chosen < 0 && own == CV_16U && input.depth == CV_8U)) {
        own = -1;
    }
    result.hasChosenDepth = chosen >= 0 || own >= 0;
    const auto setDepth = [&](int depth) {
        const bool isUnsigned = depth == CV_8U || depth == CV_16U;
        samples.depth = depth;
        samples.areWhole = depth != CV_32F;
        samples.white = isUnsigned ? largestIn(depth) : samples.white;
        samples.opaque = depth == CV_32F ? 1 : samples.white;
        samples.isLinear = samples.isLinear && !isUnsigned;
    };
    if (own >= 0) {
        setDepth(own);
    }
    if (chosen >= 0) {
        const Samples before = samples;
        setDepth(chosen);
        result.gain = samples.white / before.white;
        value = scaled(before.isLinear && !samples.isLinear ? toSrgb(value) : value, result.gain);
    }
}

void Finishing::addHoles(Expr& value, const Expr& mask, Samples& samples) const {
    double hole = input.noData.value_or(0);
    // A comparison gives 0 for false, and that must not read as a hole.
    const bool mayBeAMask = steps.mentions(R"(([Tt]hreshold|canny|not|isnan)\s*\(|[<>]|[=!]=)");
    if (!holds(samples.depth, hole) || (hole == 0 && mayBeAMask)) {
        hole = samples.depth == CV_32F ? -9999 : largestIn(samples.depth);
    }
    samples.noData = hole;
    // A pixel that happens to equal the no-data value is changed slightly, unless the steps name
    // that value.
    const bool isMeant = hole < 0 && steps.mentions(literally(cv::format("%.9g", hole)));
    if (!isMeant && !std::isnan(hole)) {
        const double gap =
            std::max<double>(samples.areWhole ? 1 : FLT_MIN, std::abs(hole) * FLT_EPSILON);
        const Expr saved = samples.areWhole ? roundedTo(samples.depth, round(value)) : value;
        value = select(shapes.holesIn(saved, hole, samples.isRgb),
                       hole > 0 ? hole - gap : hole + gap, value);
    }
    value = select(shapes.maskFor(value, mask) > 0, value, hole);
}

}  // namespace oclfilter
