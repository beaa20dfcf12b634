#include "filters/resize/resize.hpp"

#include <algorithm>

#include "filters/resize/resample.hpp"
#include "opencv2/oclfilters/resize.hpp"
#include "run/run.hpp"

namespace cv::oclfilters {
namespace {

Sampling::Method samplingOf(int method, Size2d factor, int accuracyDepth) {
    switch (method) {
    case INTER_NEAREST:
        return Sampling::NEAREST;
    case INTER_NEAREST_EXACT:
        return Sampling::NEAREST_EXACT;
    case INTER_LINEAR_EXACT:
        return accuracyDepth == CV_8U    ? Sampling::LINEAR_IN_8_BITS
               : accuracyDepth == CV_16U ? Sampling::LINEAR_IN_16_BITS
                                         : Sampling::LINEAR;
    case INTER_CUBIC:
        return Sampling::CUBIC;
    case INTER_LANCZOS4:
        return Sampling::LANCZOS4;
    case INTER_AREA:
        return factor.width > 1 || factor.height > 1 ? Sampling::AREA_GROWING : Sampling::AREA;
    case INTER_LINEAR_AA:
        return Sampling::LINEAR_AA;
    case INTER_CUBIC_AA:
        return Sampling::CUBIC_AA;
    case INTER_LANCZOS3_AA:
        return Sampling::LANCZOS3_AA;
    default:
        return Sampling::LINEAR;
    }
}

std::shared_ptr<const TapTable> identity(int length) {
    return tablesFor({Sampling::IDENTITY, length, length, 1, BORDER_REPLICATE}).front();
}

/// INTER_LINEAR_EXACT with imgproc's bytes, on 8U or 16U.
std::shared_ptr<const Operation> exactLinear(const Sampling& x, const Sampling& y, int type) {
    Size tiesUp(x.length, y.length);
    auto arithmetic = CV_MAT_DEPTH(type) == CV_16U ? Resample::Arithmetic::FIXED_POINT
                                                   : Resample::Arithmetic::FLOATS;
    // imgproc halves by its method for areas. That rounds to even past four channels, and in a last
    // row or column that has only one of its two source pixels.
    if (x.factor == 0.5 && y.factor == 0.5 && CV_MAT_CN(type) != 2) {
        tiesUp = CV_MAT_CN(type) > 4 ? Size() : Size(x.sourceLength / 2, y.sourceLength / 2);
        arithmetic = Resample::Arithmetic::FLOATS;
    }
    return std::make_shared<Resample>(tablesFor(x).front(), tablesFor(y).front(), type, arithmetic,
                                      tiesUp);
}

Sequence summed(const Sampling& x, const Sampling& y, int outputType) {
    auto across = tablesFor(x);
    auto down = tablesFor(y);
    // Summing down first would make many rows as wide as the source, only to shrink them. The
    // limit bounds that waste, and is not tuned.
    constexpr int STEEP = 4;
    if (y.length > y.sourceLength && x.sourceLength > STEEP * int64_t{x.length}) {
        across.push_back(identity(x.length));
    }
    // An axis with fewer tables waits for the last passes, so that no image between is larger than
    // both the source and the result.
    while (across.size() < down.size()) {
        across.insert(across.begin(), identity(x.sourceLength));
    }
    while (down.size() < across.size()) {
        down.insert(down.begin(), identity(y.sourceLength));
    }
    const int between =
        CV_MAKETYPE(CV_MAT_DEPTH(outputType) == CV_64F ? CV_64F : CV_32F, CV_MAT_CN(outputType));
    Sequence passes;
    for (size_t i = 0; i < across.size(); ++i) {
        passes.chain(std::make_shared<Resample>(across[i], down[i],
                                                i + 1 < across.size() ? between : outputType));
    }
    return passes;
}

}  // namespace

void checkInterpolation(const Arguments& arguments, const char* name, int method) {
    if ((method < INTER_NEAREST || method > INTER_NEAREST_EXACT) &&
        (method < INTER_LINEAR_AA || method > INTER_LANCZOS3_AA)) {
        arguments.refuse(format(
            "%s is %d; use INTER_NEAREST, INTER_LINEAR, INTER_CUBIC, INTER_AREA, INTER_LANCZOS4, "
            "INTER_LINEAR_EXACT, INTER_NEAREST_EXACT, INTER_LINEAR_AA, INTER_CUBIC_AA or "
            "INTER_LANCZOS3_AA",
            name, method));
    }
}

bool picksPixels(int method) {
    return method == INTER_NEAREST || method == INTER_NEAREST_EXACT;
}

Sequence resizePasses(Size source, Size size, Size2d factor, int method, int accuracyDepth,
                      int outputType) {
    if (factor.empty()) {
        factor = {1.0 * size.width / source.width, 1.0 * size.height / source.height};
    }
    const Sampling::Method sampling = samplingOf(method, factor, accuracyDepth);
    const Sampling x{sampling, source.width, size.width, factor.width, BORDER_REPLICATE};
    const Sampling y{sampling, source.height, size.height, factor.height, BORDER_REPLICATE};
    if (picksPixels(method)) {
        return Sequence::of(std::make_shared<Resample>(tablesFor(x).front(), tablesFor(y).front(),
                                                       outputType, Resample::Arithmetic::PICKS));
    }
    if (method == INTER_LINEAR_EXACT && sampling != Sampling::LINEAR &&
        CV_MAT_DEPTH(outputType) == accuracyDepth) {
        return Sequence::of(exactLinear(x, y, outputType));
    }
    return summed(x, y, outputType);
}

void detail::resize(InputArray src, OutputArray dst, Size dsize, double fx, double fy,
                    int interpolation) {
    const Arguments arguments("resize");
    const Input input = arguments.imageOfAnyDepth("src", src);
    const Size source = input.size();
    const Size2d factor = dsize.empty() ? Size2d(fx, fy) : Size2d();
    if (dsize.empty() && fx == 0 && fy == 0) {
        arguments.refuse(format(
            "dsize is %dx%d, and fx and fy are 0; give a size of at least 1x1, or factors above 0",
            dsize.width, dsize.height));
    }
    if (dsize.empty()) {
        dsize = arguments.newSize(
            "the scaled size",
            {source.width * arguments.scale("fx", fx), source.height * arguments.scale("fy", fy)},
            input.channels());
    } else {
        dsize = arguments.newSize("dsize", dsize, input.channels());
    }
    // As in imgproc, an image that keeps its size is copied, whatever the other arguments.
    const int method = dsize == source ? INTER_NEAREST_EXACT : interpolation;
    checkInterpolation(arguments, "interpolation", method);
    if (method == INTER_LINEAR_EXACT && (input.depth() == CV_8S || input.depth() == CV_32S)) {
        runOnHost(arguments, "INTER_LINEAR_EXACT on this depth is left to imgproc", input, dst,
                  [&](const Mat& from, Mat& to) {
                      cv::resize(from, to, factor.empty() ? dsize : Size(), fx, fy, method);
                  });
        return;
    }
    if (!picksPixels(method)) {
        arguments.checkDepth("src", input);
    }
    run(arguments, resizePasses(source, dsize, factor, method, input.depth(), input.type()),
        {input}, dst, WHOLE_IMAGES);
}

}  // namespace cv::oclfilters
