#include "core/input.hpp"

namespace cv::oclfilters {
namespace {

/// In an OpenCV without OpenCL, only USER_ALLOCATED marks a UMat from Mat::getUMat.
bool wrapsMat(const UMat& image) {
    return (image.u->flags & (UMatData::TEMP_UMAT | UMatData::USER_ALLOCATED)) != 0;
}

}  // namespace

bool isList(InputArray array) {
    const auto kind = array.kind();
    return kind == _InputArray::STD_VECTOR_MAT || kind == _InputArray::STD_VECTOR_UMAT ||
           kind == _InputArray::STD_ARRAY_MAT;
}

Input::Input(InputArray array, int index) {
    if (array.isUMat() || array.isUMatVector()) {
        device = array.getUMat(index);
    } else {
        host = array.getMat(index);
    }
}

void Input::locate(Size& whole, Point& origin) const {
    if (!onDevice()) {
        host.locateROI(whole, origin);
    } else if (wrapsMat(device) && !device.isSubmatrix() && device.offset == 0) {
        // UMat::locateROI would take the row padding of the Mat behind this UMat for pixels.
        whole = size();
        origin = Point();
    } else {
        device.locateROI(whole, origin);
    }
}

}  // namespace cv::oclfilters
