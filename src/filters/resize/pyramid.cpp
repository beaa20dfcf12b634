#include "filters/reframe/reframe.hpp"
#include "filters/resize/resample.hpp"
#include "filters/resize/resize.hpp"
#include "opencv2/oclfilters/resize.hpp"
#include "run/run.hpp"

namespace cv::oclfilters {
namespace {

/// Floats hold these sums of integers exactly, and imgproc rounds their ties up.
std::shared_ptr<const Operation> level(const Sampling& x, const Sampling& y, int outputType) {
    const Size tiesUp = CV_MAT_DEPTH(outputType) < CV_32F ? Size(x.length, y.length) : Size();
    return std::make_shared<Resample>(tablesFor(x).front(), tablesFor(y).front(), outputType,
                                      Resample::Arithmetic::FLOATS, tiesUp);
}

}  // namespace

Sequence pyrDownPasses(Size source, Size size, int border, int outputType) {
    Sequence passes;
    Sampling::Method method = Sampling::PYRAMID_DOWN;
    // A table's taps are neighbours, so they cannot lie at both ends of the image.
    if (border == BORDER_WRAP) {
        const Rect padded = expanded({Point(), source}, {Sampling::PADDING, Sampling::PADDING});
        passes.chain(std::make_shared<Reframe>(source, padded, std::nullopt, outputType));
        source = padded.size();
        method = Sampling::PYRAMID_DOWN_PADDED;
    }
    passes.chain(level({method, source.width, size.width, 0.5, border, true},
                       {method, source.height, size.height, 0.5, border}, outputType));
    return passes;
}

void checkDoubled(const Arguments& arguments, const char* name, Size source, Size size) {
    const Size gap = reachOf(Point(size - source * 2));
    if (gap.width > 1 || gap.height > 1) {
        arguments.refuse(format("%s is %dx%d; use %dx%d, or one more or less on either side", name,
                                size.width, size.height, 2 * source.width, 2 * source.height));
    }
}

Sequence pyrUpPasses(Size source, Size size, int outputType) {
    return Sequence::of(
        level({Sampling::PYRAMID_UP, source.width, size.width, 2, BORDER_REPLICATE, true},
              {Sampling::PYRAMID_UP, source.height, size.height, 2, BORDER_REPLICATE}, outputType));
}

void detail::pyrDown(InputArray src, OutputArray dst, Size dstsize, int borderType) {
    const Arguments arguments("pyrDown");
    const Input input = arguments.image("src", src);
    const Size source = input.size();
    const Size size =
        dstsize.empty() ? halved(source) : arguments.newSize("dstsize", dstsize, input.channels());
    if (const Size gap = reachOf(Point(size * 2 - source)); gap.width > 2 || gap.height > 2) {
        arguments.refuse(format("dstsize is %dx%d; twice each side must be within 2 of src's %dx%d",
                                size.width, size.height, source.width, source.height));
    }
    arguments.checkBorder(borderType);
    const int border = borderType & ~BORDER_ISOLATED;
    if (border == BORDER_CONSTANT) {
        arguments.refuse("borderType is BORDER_CONSTANT; as in imgproc, use any other border");
    }
    run(arguments, pyrDownPasses(source, size, border, input.type()), {input}, dst,
        border | BORDER_ISOLATED);
}

void detail::pyrUp(InputArray src, OutputArray dst, Size dstsize, int borderType) {
    const Arguments arguments("pyrUp");
    const Input input = arguments.image("src", src);
    const Size size = arguments.newSize("dstsize", dstsize.empty() ? input.size() * 2 : dstsize,
                                        input.channels());
    checkDoubled(arguments, "dstsize", input.size(), size);
    if ((borderType & ~BORDER_ISOLATED) != BORDER_DEFAULT) {
        arguments.refuse(format("borderType is %d; as in imgproc, use BORDER_DEFAULT", borderType));
    }
    run(arguments, pyrUpPasses(input.size(), size, input.type()), {input}, dst,
        BORDER_DEFAULT | BORDER_ISOLATED);
}

}  // namespace cv::oclfilters
