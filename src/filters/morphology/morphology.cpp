#include "filters/morphology/morphology.hpp"

#include "cpu/depth.hpp"
#include "filters/morphology/difference.hpp"
#include "filters/morphology/extremum.hpp"
#include "opencv2/oclfilters/rank.hpp"
#include "run/run.hpp"

namespace cv::oclfilters {
namespace {

/// The side of all iterations together. Kernels receive offsets as floats.
constexpr int64_t MAX_TOTAL_SIDE = 1 << 24;
/// Unless the element is a rectangle, each iteration is a pass.
constexpr int MAX_PASSES = 1 << 16;

Mat blankPixel(Extreme extreme, const Element& element, const Scalar& borderValue, int type) {
    // NaN has the largest key, so it is the neutral border for a minimum. But an element without
    // its anchor may cover only border pixels. It gets infinity instead, so that a finite image
    // never gives NaN.
    const double highest = CV_MAT_DEPTH(type) >= CV_32F && element.holdsAnchor() ? NAN : HUGE_VAL;
    const double neutral = extreme == Extreme::MAXIMUM ? -HUGE_VAL : highest;
    const bool isDefault = borderValue == morphologyDefaultBorderValue();
    Mat pixel(1, 1, type);
    cpu::withSample(pixel.depth(), [&](auto sample) {
        using Sample = decltype(sample);
        for (int channel = 0; channel < pixel.channels(); ++channel) {
            pixel.ptr<Sample>()[channel] =
                cpu::toSample<Sample>(isDefault ? neutral : borderValue[channel % 4]);
        }
    });
    return pixel;
}

/// Writes the passes of one operation. Images are numbered as in a Sequence.
class Passes {
public:
    Passes(const Morphology& morphology, int type) : morphology_(morphology), type_(type) {}

    Sequence write() {
        const Mat& kernel = morphology_.kernel;
        if (morphology_.op == MORPH_HITMISS) {
            hitOrMiss(kernel == 1, kernel == -1);
            return std::move(sequence_);
        }
        const Element element =
            Element::of(kernel.depth() == CV_8U ? kernel : kernel != 0, morphology_.anchor);
        const Scalar& border = morphology_.borderValue;
        const auto eroded = [&](int image) {
            return add(Extreme::MINIMUM, element, border, image);
        };
        const auto dilated = [&](int image) {
            return add(Extreme::MAXIMUM, element, border, image);
        };
        switch (morphology_.op) {
        case MORPH_ERODE:
            eroded(SOURCE);
            break;
        case MORPH_DILATE:
            dilated(SOURCE);
            break;
        case MORPH_OPEN:
            dilated(eroded(SOURCE));
            break;
        case MORPH_CLOSE:
            eroded(dilated(SOURCE));
            break;
        case MORPH_GRADIENT:
            subtract(Difference::Kind::SATURATED, {dilated(SOURCE), eroded(SOURCE)});
            break;
        case MORPH_TOPHAT:
            subtract(Difference::Kind::SATURATED, {SOURCE, dilated(eroded(SOURCE))});
            break;
        default:
            subtract(Difference::Kind::SATURATED, {eroded(dilated(SOURCE)), SOURCE});
        }
        return std::move(sequence_);
    }

private:
    static constexpr int SOURCE = 0;

    int add(Extreme extreme, const Element& element, const Scalar& borderValue, int image) {
        const Mat blank = blankPixel(extreme, element, borderValue, type_);
        const auto passOf = [&](const Element& part) {
            return std::make_shared<Extremum>(extreme, part, blank);
        };
        const int iterations = morphology_.iterations;
        if (!element.isRectangle() && iterations > 0) {
            const auto pass = passOf(element);
            for (int i = 0; i < iterations; ++i) {
                image = sequence_.add(pass, {image});
            }
            return image;
        }
        // As in imgproc, the iterations of a rectangle are one larger rectangle.
        const Size size = (element.size - Size(1, 1)) * iterations + Size(1, 1);
        const Point anchor = element.anchor * iterations;
        if (std::max(size.width, size.height) <= Extremum::MAX_FUSED_SIDE ||
            std::min(size.width, size.height) == 1) {
            return sequence_.add(passOf({size, anchor}), {image});
        }
        // A large rectangle takes one pass for each axis, so that each pass needs a halo along that
        // axis only.
        image = sequence_.add(passOf({{size.width, 1}, {anchor.x, 0}}), {image});
        return sequence_.add(passOf({{1, size.height}, {0, anchor.y}}), {image});
    }

    void subtract(Difference::Kind kind, std::vector<int> images) {
        sequence_.add(std::make_shared<Difference>(kind, type_), std::move(images));
    }

    void hitOrMiss(const Mat& hits, const Mat& misses) {
        const Scalar& border = morphology_.borderValue;
        std::vector<int> images;
        if (countNonZero(hits) > 0) {
            images.push_back(
                add(Extreme::MINIMUM, Element::of(hits, morphology_.anchor), border, SOURCE));
        }
        if (countNonZero(misses) > 0) {
            // imgproc erodes the complement, and gives that the border value.
            const Scalar opposite = border == morphologyDefaultBorderValue()
                                        ? border
                                        : Scalar(255 - cpu::toSample<uchar>(border[0]));
            images.push_back(
                add(Extreme::MAXIMUM, Element::of(misses, morphology_.anchor), opposite, SOURCE));
            subtract(images.size() == 2 ? Difference::Kind::BITWISE : Difference::Kind::COMPLEMENT,
                     images);
        }
    }

    const Morphology& morphology_;
    int type_;
    Sequence sequence_;
};

void checkIterations(const Arguments& arguments, int op, const Mat& kernel, int iterations) {
    const int side = std::max(kernel.cols, kernel.rows);
    const bool isRectangle = op != MORPH_HITMISS && countNonZero(kernel) == kernel.size().area();
    const int64_t most = std::min<int64_t>(side > 1 ? MAX_TOTAL_SIDE / (side - 1) : INT_MAX,
                                           isRectangle ? INT_MAX : MAX_PASSES);
    if (iterations > most) {
        arguments.refuse(format("iterations is %d; with this kernel, use 0 to %d", iterations,
                                static_cast<int>(most)));
    }
}

/// imgproc's erode and dilate centre the default kernel, though its morphologyEx does not.
Point anchorOf(InputArray kernel, Point anchor) {
    return kernel.empty() ? Point(-1, -1) : anchor;
}

void apply(const char* function, InputArray src, OutputArray dst, int op, InputArray kernel,
           Point anchor, int iterations, int borderType, const Scalar& borderValue) {
    const Arguments arguments(function);
    const Input input = arguments.image("src", src);
    if (op == MORPH_HITMISS && input.type() != CV_8UC1) {
        arguments.refuse(
            format("src is %s; MORPH_HITMISS takes CV_8UC1", typeToString(input.type()).c_str()));
    }
    const auto morphology = Morphology::of(arguments, op, kernel, anchor, iterations, borderValue);
    run(arguments, morphology.passes(input.type()), {input}, dst, borderType);
}

}  // namespace

Morphology Morphology::of(const Arguments& arguments, int op, InputArray kernel, Point anchor,
                          int iterations, const Scalar& borderValue) {
    if (op < MORPH_ERODE || op > MORPH_HITMISS) {
        arguments.refuse(format(
            "op is %d; use MORPH_ERODE, MORPH_DILATE, MORPH_OPEN, MORPH_CLOSE, MORPH_GRADIENT, "
            "MORPH_TOPHAT, MORPH_BLACKHAT or MORPH_HITMISS",
            op));
    }
    Mat entries =
        kernel.empty() ? Mat(Matx<uchar, 3, 3>::ones()) : arguments.matrix("kernel", kernel);
    anchor = arguments.anchor(anchor, entries.size());
    // These follow imgproc. An element of zeros takes its first pixel, but a pattern of zeros
    // copies.
    iterations = iterations < 0 ? 1 : iterations;
    if (countNonZero(entries) == 0) {
        entries = Mat::zeros(entries.size(), CV_8U);
        entries.at<uchar>(op == MORPH_HITMISS ? anchor : Point()) = 1;
    }
    if (op == MORPH_HITMISS && countNonZero((entries == 1) | (entries == -1)) == 0) {
        arguments.refuse("kernel has no 1 and no -1; mark the pixels that must be set or clear");
    }
    checkIterations(arguments, op, entries, iterations);
    return {op, entries, anchor, iterations, borderValue};
}

Sequence Morphology::passes(int type) const {
    return Passes(*this, type).write();
}

void erode(InputArray src, OutputArray dst, InputArray kernel, Point anchor, int iterations,
           int borderType, const Scalar& borderValue) {
    apply("erode", src, dst, MORPH_ERODE, kernel, anchorOf(kernel, anchor), iterations, borderType,
          borderValue);
}

void dilate(InputArray src, OutputArray dst, InputArray kernel, Point anchor, int iterations,
            int borderType, const Scalar& borderValue) {
    apply("dilate", src, dst, MORPH_DILATE, kernel, anchorOf(kernel, anchor), iterations,
          borderType, borderValue);
}

void morphologyEx(InputArray src, OutputArray dst, int op, InputArray kernel, Point anchor,
                  int iterations, int borderType, const Scalar& borderValue) {
    apply("morphologyEx", src, dst, op, kernel, anchor, iterations, borderType, borderValue);
}

}  // namespace cv::oclfilters
