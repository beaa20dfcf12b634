#pragma once

#include <optional>

#include "filters/colour/conversion.hpp"
#include "graph/node.hpp"

/// Formulas that both a node and the public function of the same filter use.
namespace cv::oclfilters {

/// The result is rounded to the conversion's depth.
Expr converted(const Expr& x, const Conversion& conversion);

/// The unsharp mask.
Expr withDetailAdded(const Expr& x, double sigma, const Expr& amount, const Expr& threshold);
void checkUnsharp(const Arguments& arguments, double sigma, double amount, double threshold);

/// SIN, COS, ATAN2 and MODULO in plainer arithmetic, so that no backend needs code for them. The
/// inputs stand for the operands.
std::optional<Expr> spelledOut(Op op);

/// `type` is one from THRESH_BINARY to THRESH_TOZERO_INV.
Expr thresholded(const Expr& x, const Expr& level, const Expr& maxval, int type);

void checkAdaptive(const Arguments& arguments, double maxValue, int method, int type,
                   int blockSize);

/// The threshold for a sample's difference from its mean in adaptiveThreshold. On integers, imgproc
/// rounds C up for one type of threshold and down for the other.
template <class Number>
Number adaptiveLevel(const Number& c, int type, int depth) {
    using std::floor;
    return depth >= CV_32F ? -c : type == THRESH_BINARY ? floor(-c) : -floor(c);
}

void checkGuidedRadius(const Arguments& arguments, int radius);
void checkGuidedEps(const Arguments& arguments, double eps);

}  // namespace cv::oclfilters
