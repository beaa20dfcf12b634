#pragma once

#include <optional>

#include <opencv2/core.hpp>

#include "process.hpp"

/// NumPy arrays as Mats, and back, with no copy.
namespace cv::oclfilters::python {

/// Also gives every Mat's pixels the huge pages that NumPy asks for.
void importNumPy();

/// Returns nothing unless a Mat can describe the array without a copy. The Mat does not keep the
/// array alive, and has no parent even if the array is a view.
std::optional<Mat> viewOf(nb::handle array, AccessFlag access = ACCESS_READ);

/// The array keeps the pixels alive. As in cv2, one channel gets no axis of its own.
nb::object arrayOf(Mat image);

nb::object dtypeOf(int depth);
nb::tuple shapeOf(Size size, int channels);

/// Calls one of the functions in _arrays.py, which deal with all that viewOf does not take.
template <class... Arguments>
nb::object convertedBy(const char* function, const Arguments&... arguments) {
    return inInterpreter(
        [&] { return nb::module_::import_("oclfilters._arrays").attr(function)(arguments...); });
}

/// A small matrix, such as a kernel, from an array or from lists. None is empty.
class Matrix {
public:
    Matrix(const char* name, nb::handle given);

    operator _InputArray() const { return numbers_; }
    [[nodiscard]] const Mat& numbers() const { return numbers_; }

private:
    nb::object owner_;
    Mat numbers_;
};

}  // namespace cv::oclfilters::python
