#include "run/outputs.hpp"

#include "run/overlap.hpp"

namespace cv::oclfilters {

Outputs::Outputs(const Arguments& arguments, OutputArray dst, const Placement& placement,
                 Vec4f* measured)
    : dst_(dst),
      placement_(placement),
      measured_(measured),
      isList_(isList(dst)),
      areUMats_(dst.isUMat() || dst.isUMatVector()) {
    if (count() > 1 && !isList_) {
        arguments.refuse(
            format("dst is one image, but there are %d results; pass a vector of Mats or of UMats",
                   count()));
    }
    if (count() == 1 && !isList_ && dst.fixedType() && dst.type() != shape(0).type) {
        arguments.refuse(format("dst holds only %s, but the result is %s; pass a plain Mat",
                                typeToString(dst.type()).c_str(),
                                typeToString(shape(0).type).c_str()));
    }
    for (int a = 0; a < count(); ++a) {
        // A list of a fixed type keeps that type in its flags, even while it has no images.
        if (const int fixed = CV_MAT_TYPE(dst.getFlags());
            isList_ && dst.fixedType() && fixed != shape(a).type) {
            arguments.refuse(
                format("dst holds only %s, but result %d is %s; pass a vector of plain Mats",
                       typeToString(fixed).c_str(), a, typeToString(shape(a).type).c_str()));
        }
        for (int b = a + 1; b < count(); ++b) {
            if (isKept(a) && isKept(b) &&
                (areUMats() ? overlap(device(a), device(b)) : overlap(host(a), host(b)))) {
                arguments.refuse(
                    format("dst[%d] and dst[%d] overlap; give each result its own pixels", a, b));
            }
        }
    }
}

bool Outputs::isKept(int result) const {
    return exists(result) && dst_.size(indexOf(result)) == shape(result).size &&
           dst_.type(indexOf(result)) == shape(result).type;
}

void Outputs::resizeList() const {
    if (isList_) {
        dst_.create(count(), 1, shape(0).type);
    }
}

void Outputs::create() const {
    for (int result = 0; result < count(); ++result) {
        create(result);
    }
}

void Outputs::create(int result) const {
    resizeList();
    dst_.create(shape(result).size, shape(result).type, indexOf(result));
}

Mat Outputs::host(int result) const {
    // A vector of numbers comes back as one row, whichever way it was created.
    const Mat image = areUMats() ? device(result).getMat(ACCESS_RW) : dst_.getMat(indexOf(result));
    return image.reshape(0, shape(result).size.height);
}

bool Outputs::isReplaceable() const {
    return (dst_.isMat() || dst_.isMatVector()) && !dst_.fixedSize() && !dst_.fixedType();
}

void Outputs::replace(int result, const Mat& pixels) const {
    resizeList();
    dst_.getMatRef(indexOf(result)) = pixels;
}

MatAllocator* Outputs::allocator(int result) const {
    return exists(result) ? dst_.getMatRef(indexOf(result)).allocator : nullptr;
}

}  // namespace cv::oclfilters
