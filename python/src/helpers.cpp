// OpenCV's own functions that make the filters' arguments, so that a ported program needs no cv2.

#include <opencv2/imgproc.hpp>

#include "arrays.hpp"
#include "bindings.hpp"

namespace cv::oclfilters::python {
namespace {

Array asArray(const Mat& matrix) {
    return nb::steal<Array>(arrayOf(matrix).release());
}

Mat pointsOf(const char* name, nb::handle given, int count) {
    Mat points;
    Matrix(name, given).numbers().convertTo(points, CV_32F);
    if (points.checkVector(2) != count) {
        raiseError("ArgumentError", format("%s must hold %d points, each (x, y)", name, count));
    }
    return points;
}

}  // namespace

void defineHelpers(nb::module_& module) {
    module.def(
        "getStructuringElement",
        [](int shape, Size size, Point anchor) {
            return asArray(getStructuringElement(shape, size, anchor));
        },
        "shape"_a, "ksize"_a, "anchor"_a.none() = Point(-1, -1),
        "An element for morphology, as cv2.getStructuringElement.");
    module.def(
        "getGaussianKernel",
        [](int size, double sigma, int depth) {
            return asArray(getGaussianKernel(size, sigma, depth));
        },
        "ksize"_a, "sigma"_a, "ktype"_a.sig("CV_64F") = CV_64F,
        "A column of weights, as cv2.getGaussianKernel.");
    module.def(
        "getRotationMatrix2D",
        [](std::pair<float, float> center, double angle, double factor) {
            return asArray(getRotationMatrix2D({center.first, center.second}, angle, factor));
        },
        "center"_a, "angle"_a, "scale"_a, "A matrix for warpAffine, as cv2.getRotationMatrix2D.");
    module.def(
        "getAffineTransform",
        [](const MatrixLike& src, const MatrixLike& dst) {
            const Mat from = pointsOf("src", src, 3);
            return asArray(getAffineTransform(from, pointsOf("dst", dst, 3)));
        },
        "src"_a, "dst"_a, "The matrix that moves three points, as cv2.getAffineTransform.");
    module.def(
        "getPerspectiveTransform",
        [](const MatrixLike& src, const MatrixLike& dst, int method) {
            const Mat from = pointsOf("src", src, 4);
            return asArray(getPerspectiveTransform(from, pointsOf("dst", dst, 4), method));
        },
        "src"_a, "dst"_a, "solveMethod"_a = static_cast<int>(DECOMP_LU),
        "The matrix that moves four points, as cv2.getPerspectiveTransform.");
}

}  // namespace cv::oclfilters::python
