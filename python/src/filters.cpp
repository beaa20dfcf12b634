// The library's functions, with the order and the defaults that cv2 gives their arguments.

#include "bindings.hpp"
#include "images.hpp"
#include "opencv2/oclfilters.hpp"

namespace cv::oclfilters::python {
namespace {

using Src = const ImageLike&;
using Dst = const ImageLike&;
using Kernel = const MatrixLike&;

/// An optional argument whose default has a name in the stubs.
#define OPTION(name, value) nb::arg(name).sig(#value) = static_cast<int>(value)
#define DST nb::arg("dst") = nb::none()
#define ANCHOR nb::arg("anchor").none() = Point(-1, -1)
#define BORDER_TYPE OPTION("borderType", BORDER_DEFAULT)
#define BORDER_VALUE nb::arg("borderValue") = nb::none()
#define HINT OPTION("hint", ALGO_HINT_DEFAULT)
#define GRAY_WEIGHTS OPTION("method", GRAY_BT601), OPTION("order", ORDER_BGR)

void defineLinear(nb::module_& module) {
    module.def(
        "filter2D",
        [](Src src, int ddepth, Kernel kernel, Dst dst, Point anchor, double delta, int border) {
            const Matrix weights("kernel", kernel);
            return filtered(src, dst, [&](InputArray in, OutputArray out) {
                oclfilters::filter2D(in, out, ddepth, weights, anchor, delta, border);
            });
        },
        "src"_a.none(), "ddepth"_a, "kernel"_a, DST, ANCHOR, "delta"_a = 0.0, BORDER_TYPE,
        "Correlates an image with a kernel, as cv2.filter2D.");
    module.def(
        "sepFilter2D",
        [](Src src, int ddepth, Kernel kernelX, Kernel kernelY, Dst dst, Point anchor, double delta,
           int border) {
            const Matrix x("kernelX", kernelX);
            const Matrix y("kernelY", kernelY);
            return filtered(src, dst, [&](InputArray in, OutputArray out) {
                oclfilters::sepFilter2D(in, out, ddepth, x, y, anchor, delta, border);
            });
        },
        "src"_a.none(), "ddepth"_a, "kernelX"_a, "kernelY"_a, DST, ANCHOR, "delta"_a = 0.0,
        BORDER_TYPE, "Correlates with a row kernel and a column kernel, as cv2.sepFilter2D.");
    module.def(
        "GaussianBlur",
        [](Src src, Size ksize, double sigmaX, Dst dst, double sigmaY, int border, int /*hint*/) {
            return filtered(src, dst, [&](InputArray in, OutputArray out) {
                oclfilters::GaussianBlur(in, out, ksize, sigmaX, sigmaY, border);
            });
        },
        "src"_a.none(), "ksize"_a.none(), "sigmaX"_a, DST, "sigmaY"_a = 0.0, BORDER_TYPE, HINT,
        "Blurs as cv2.GaussianBlur. With a ksize of (0, 0), the cost hardly depends on sigma.");
    module.def(
        "boxFilter",
        [](Src src, int ddepth, Size ksize, Dst dst, Point anchor, Flag normalize, int border) {
            return filtered(src, dst, [&](InputArray in, OutputArray out) {
                oclfilters::boxFilter(in, out, ddepth, ksize, anchor, normalize.value, border);
            });
        },
        "src"_a.none(), "ddepth"_a, "ksize"_a, DST, ANCHOR, "normalize"_a = true, BORDER_TYPE,
        "Sums or averages a window, as cv2.boxFilter.");
    module.def(
        "blur",
        [](Src src, Size ksize, Dst dst, Point anchor, int border) {
            return filtered(src, dst, [&](InputArray in, OutputArray out) {
                oclfilters::blur(in, out, ksize, anchor, border);
            });
        },
        "src"_a.none(), "ksize"_a, DST, ANCHOR, BORDER_TYPE, "Averages a window, as cv2.blur.");
    module.def(
        "unsharpMask",
        [](Src src, double sigma, Dst dst, double amount, double level, int border) {
            return filtered(src, dst, [&](InputArray in, OutputArray out) {
                unsharpMask(in, out, sigma, amount, level, border);
            });
        },
        "src"_a.none(), "sigma"_a, DST, "amount"_a = 1.0, "threshold"_a = 0.0, BORDER_TYPE,
        "Adds amount times the detail, which is the image minus its Gaussian blur.\n\n"
        "A sample whose detail is smaller than the threshold stays as it is.");
    module.def(
        "sharpen",
        [](Src src, Dst dst, double amount, int border) {
            return filtered(src, dst, [&](InputArray in, OutputArray out) {
                sharpen(in, out, amount, border);
            });
        },
        "src"_a.none(), DST, "amount"_a = 1.0, BORDER_TYPE,
        "Applies the 3x3 kernel with 1 + 8 * amount in the centre and -amount around it.");
}

void defineEdges(nb::module_& module) {
    module.def(
        "Sobel",
        [](Src src, int ddepth, int dx, int dy, Dst dst, int ksize, double factor, double delta,
           int border) {
            return filtered(src, dst, [&](InputArray in, OutputArray out) {
                oclfilters::Sobel(in, out, ddepth, dx, dy, ksize, factor, delta, border);
            });
        },
        "src"_a.none(), "ddepth"_a, "dx"_a, "dy"_a, DST, "ksize"_a = 3, "scale"_a = 1.0,
        "delta"_a = 0.0, BORDER_TYPE, "Differentiates, as cv2.Sobel.");
    module.def(
        "Scharr",
        [](Src src, int ddepth, int dx, int dy, Dst dst, double factor, double delta, int border) {
            return filtered(src, dst, [&](InputArray in, OutputArray out) {
                oclfilters::Scharr(in, out, ddepth, dx, dy, factor, delta, border);
            });
        },
        "src"_a.none(), "ddepth"_a, "dx"_a, "dy"_a, DST, "scale"_a = 1.0, "delta"_a = 0.0,
        BORDER_TYPE, "Differentiates once, as cv2.Scharr.");
    module.def(
        "Laplacian",
        [](Src src, int ddepth, Dst dst, int ksize, double factor, double delta, int border) {
            return filtered(src, dst, [&](InputArray in, OutputArray out) {
                oclfilters::Laplacian(in, out, ddepth, ksize, factor, delta, border);
            });
        },
        "src"_a.none(), "ddepth"_a, DST, "ksize"_a = 1, "scale"_a = 1.0, "delta"_a = 0.0,
        BORDER_TYPE, "Adds the second derivatives, as cv2.Laplacian.");
    module.def(
        "Canny",
        [](Src image, double low, double high, Dst edges, int aperture, Flag isEuclidean) {
            const Input in("image", image);
            return computed({&in}, edges, [&](OutputArray out) {
                oclfilters::Canny(in, out, low, high, aperture, isEuclidean.value);
            });
        },
        "image"_a.none(), "threshold1"_a, "threshold2"_a, "edges"_a = nb::none(),
        "apertureSize"_a = 3, "L2gradient"_a = false, "Gives exactly the edges of cv2.Canny.");
    module.def(
        "Canny",
        [](Src dx, Src dy, double low, double high, Dst edges, Flag isEuclidean) {
            const Input x("dx", dx);
            const Input y("dy", dy);
            return computed({&x, &y}, edges, [&](OutputArray out) {
                oclfilters::Canny(x, y, out, low, high, isEuclidean.value);
            });
        },
        "dx"_a, "dy"_a, "threshold1"_a, "threshold2"_a, "edges"_a = nb::none(),
        "L2gradient"_a = false, "Finds edges from derivatives of int16, as cv2.Canny.");
    module.def(
        "bilateralFilter",
        [](Src src, int d, double sigmaColor, double sigmaSpace, Dst dst, int border) {
            return filtered(src, dst, [&](InputArray in, OutputArray out) {
                oclfilters::bilateralFilter(in, out, d, sigmaColor, sigmaSpace, border);
            });
        },
        "src"_a.none(), "d"_a, "sigmaColor"_a, "sigmaSpace"_a, DST, BORDER_TYPE,
        "Smooths and keeps edges, as cv2.bilateralFilter.");
    module.def(
        "guidedFilter",
        [](Src guide, Src src, int radius, double eps, Dst dst, int ddepth) {
            const Input edges("guide", guide);
            const Input in("src", src);
            return computed({&edges, &in}, dst, [&](OutputArray out) {
                guidedFilter(edges, in, out, radius, eps, ddepth);
            });
        },
        "guide"_a.none(), "src"_a.none(), "radius"_a, "eps"_a, DST, "dDepth"_a = -1,
        "Smooths src and keeps the edges of the guide, as cv2.ximgproc.guidedFilter.");
}

#define ELEMENT_OPTIONS \
    DST, ANCHOR, "iterations"_a = 1, OPTION("borderType", BORDER_CONSTANT), BORDER_VALUE

template <void (*FILTER)(InputArray, OutputArray, InputArray, Point, int, int, const Scalar&)>
Result extremum(Src src, Kernel kernel, Dst dst, Point anchor, int iterations, int border,
                const ScalarLike& borderValue) {
    const Matrix element("kernel", kernel);
    const Scalar blank = scalarOf(borderValue, morphologyDefaultBorderValue());
    return filtered(src, dst, [&](InputArray in, OutputArray out) {
        FILTER(in, out, element, anchor, iterations, border, blank);
    });
}

void defineRank(nb::module_& module) {
    module.def(
        "medianBlur",
        [](Src src, int ksize, Dst dst, int border) {
            return filtered(src, dst, [&](InputArray in, OutputArray out) {
                oclfilters::medianBlur(in, out, ksize, border);
            });
        },
        "src"_a.none(), "ksize"_a, DST, OPTION("borderType", BORDER_REPLICATE | BORDER_ISOLATED),
        "Takes the median of a square, as cv2.medianBlur, for every dtype and any odd ksize.");
    module.def("erode", extremum<oclfilters::erode>, "src"_a.none(), "kernel"_a.none(),
               ELEMENT_OPTIONS, "Takes the minimum under an element, as cv2.erode.");
    module.def("dilate", extremum<oclfilters::dilate>, "src"_a.none(), "kernel"_a.none(),
               ELEMENT_OPTIONS, "Takes the maximum under an element, as cv2.dilate.");
    module.def(
        "morphologyEx",
        [](Src src, int op, Kernel kernel, Dst dst, Point anchor, int iterations, int border,
           const ScalarLike& borderValue) {
            const Matrix element("kernel", kernel);
            const Scalar blank = scalarOf(borderValue, morphologyDefaultBorderValue());
            return filtered(src, dst, [&](InputArray in, OutputArray out) {
                oclfilters::morphologyEx(in, out, op, element, anchor, iterations, border, blank);
            });
        },
        "src"_a.none(), "op"_a, "kernel"_a.none(), ELEMENT_OPTIONS,
        "Opens, closes or compares, as cv2.morphologyEx.");
}

template <auto FILTER>
Result pyramid(Src src, Dst dst, Size size, int border) {
    return filtered(src, dst,
                    [&](InputArray in, OutputArray out) { FILTER(in, out, size, border); });
}

template <auto FILTER>
Result warp(Src src, Kernel matrix, Size size, Dst dst, int flags, int border,
            const ScalarLike& borderValue, int /*hint*/) {
    const Matrix entries("M", matrix);
    const Scalar blank = scalarOf(borderValue);
    return filtered(src, dst, [&](InputArray in, OutputArray out) {
        FILTER(in, out, entries, size, flags, border, blank, ALGO_HINT_DEFAULT);
    });
}

void defineGeometry(nb::module_& module) {
#define WARP_BORDER OPTION("borderMode", BORDER_CONSTANT), BORDER_VALUE, HINT
    module.def(
        "resize",
        [](Src src, Size size, Dst dst, double fx, double fy, int method) {
            return filtered(src, dst, [&](InputArray in, OutputArray out) {
                oclfilters::resize(in, out, size, fx, fy, method);
            });
        },
        "src"_a.none(), "dsize"_a.none(), DST, "fx"_a = 0.0, "fy"_a = 0.0,
        OPTION("interpolation", INTER_LINEAR),
        "Changes an image's size, as cv2.resize.\n\n"
        "INTER_LINEAR_AA, INTER_CUBIC_AA and INTER_LANCZOS3_AA reduce with no aliasing, as Pillow "
        "does.");
    module.def("pyrDown", pyramid<oclfilters::pyrDown<>>, "src"_a.none(), DST,
               "dstsize"_a = nb::none(), BORDER_TYPE, "Blurs and halves, as cv2.pyrDown.");
    module.def("pyrUp", pyramid<oclfilters::pyrUp<>>, "src"_a.none(), DST, "dstsize"_a = nb::none(),
               BORDER_TYPE, "Doubles and blurs, as cv2.pyrUp.");
    module.def("warpAffine", warp<oclfilters::warpAffine<>>, "src"_a.none(), "M"_a,
               "dsize"_a.none(), DST, OPTION("flags", INTER_LINEAR), WARP_BORDER,
               "Moves, turns and scales, as cv2.warpAffine.");
    module.def("warpPerspective", warp<oclfilters::warpPerspective<>>, "src"_a.none(), "M"_a,
               "dsize"_a.none(), DST, OPTION("flags", INTER_LINEAR), WARP_BORDER,
               "Changes the point of view, as cv2.warpPerspective.");
    module.def(
        "remap",
        [](Src src, Src map1, Src map2, int method, Dst dst, int border,
           const ScalarLike& borderValue, int /*hint*/) {
            const Input in("src", src);
            const Input first("map1", map1);
            const Input second = Input::orNone("map2", map2);
            const Scalar blank = scalarOf(borderValue);
            return computed({&in, &first, &second}, dst, [&](OutputArray out) {
                oclfilters::remap(in, out, first, second, method, border, blank);
            });
        },
        "src"_a.none(), "map1"_a, "map2"_a.none(), "interpolation"_a, DST, WARP_BORDER,
        "Takes each pixel from the position in the maps, as cv2.remap.");
}

void defineColour(nb::module_& module) {
    module.def(
        "cvtColor",
        [](Src src, int code, Dst dst, int channels, int /*hint*/) {
            return filtered(src, dst, [&](InputArray in, OutputArray out) {
                oclfilters::cvtColor(in, out, code, channels);
            });
        },
        "src"_a.none(), "code"_a, DST, "dstCn"_a = 0, HINT, "Converts colours, as cv2.cvtColor.");
    module.def(
        "cvtColorTwoPlane",
        [](Src src1, Src src2, int code, Dst dst, int /*hint*/, int standard) {
            const Input luma("src1", src1);
            const Input chroma("src2", src2);
            return computed({&luma, &chroma}, dst, [&](OutputArray out) {
                oclfilters::cvtColorTwoPlane(luma, chroma, out, code, standard);
            });
        },
        "src1"_a, "src2"_a, "code"_a, DST, HINT, OPTION("standard", YUV_BT601),
        "Converts an NV12 or NV21 frame, as cv2.cvtColorTwoPlane, in any YUV_ standard.");
    module.def(
        "LUT",
        [](Src src, Kernel lut, Dst dst) {
            const Input in("src", src);
            const Input table("lut", viewOf(lut) ? nb::borrow(lut) : convertedBy("as_table", lut));
            return computed({&in, &table}, dst,
                            [&](OutputArray out) { oclfilters::LUT(in, table, out); });
        },
        "src"_a.none(), "lut"_a, DST,
        "Replaces each sample by its entry, as cv2.LUT. 16 bits take a table of 65536.");
    module.def(
        "toGray",
        [](Src src, Dst dst, int method, int order) {
            return filtered(
                src, dst, [&](InputArray in, OutputArray out) { toGray(in, out, method, order); });
        },
        "src"_a.none(), DST, GRAY_WEIGHTS,
        "Converts an image of any number of channels to one gray channel of the same dtype.");
    module.def(
        "toGrayPlanar",
        [](const nb::typed<nb::iterable, ImageLike>& planes, Dst dst, int method, int order) {
            return nb::borrow<Result>(computedFromSeveral(
                "planes", planes, nb::make_tuple(dst),
                [&](InputArray in, OutputArray out) { toGrayPlanar(in, out, method, order); })[0]);
        },
        "planes"_a, DST, GRAY_WEIGHTS,
        "Gives what toGray gives for the merged planes, without merging them.");
    module.def(
        "grayFilter2D",
        [](Src src, int ddepth, Kernel kernel, Dst dst, int method, int order, int border) {
            const Matrix weights("kernel", kernel);
            return filtered(src, dst, [&](InputArray in, OutputArray out) {
                grayFilter2D(in, out, ddepth, weights, method, order, border);
            });
        },
        "src"_a.none(), "ddepth"_a, "kernel"_a, DST, GRAY_WEIGHTS, BORDER_TYPE,
        "Converts to gray and applies a kernel in one pass, with no rounding in between.");
}

void defineTone(nb::module_& module) {
    module.def(
        "threshold",
        [](Src src, double level, double maxval, int type, Dst dst) {
            Result result = filtered(src, dst, [&](InputArray in, OutputArray out) {
                level = oclfilters::threshold(in, out, level, maxval, type);
            });
            return std::pair(level, std::move(result));
        },
        "src"_a.none(), "thresh"_a, "maxval"_a, "type"_a, DST,
        "Works as cv2.threshold. Returns the threshold that it used, and the image.");
    module.def(
        "adaptiveThreshold",
        [](Src src, double maxValue, int method, int type, int side, double offset, Dst dst) {
            return filtered(src, dst, [&](InputArray in, OutputArray out) {
                oclfilters::adaptiveThreshold(in, out, maxValue, method, type, side, offset);
            });
        },
        "src"_a.none(), "maxValue"_a, "adaptiveMethod"_a, "thresholdType"_a, "blockSize"_a, "C"_a,
        DST, "Compares with the mean around each pixel, as cv2.adaptiveThreshold.");
    module.def(
        "equalizeHist",
        [](Src src, Dst dst) { return filtered(src, dst, oclfilters::equalizeHist<>); },
        "src"_a.none(), DST, "Spreads the levels of each channel evenly, as cv2.equalizeHist.");
    module.def(
        "clahe",
        [](Src src, Dst dst, double clipLimit, Size grid) {
            return filtered(
                src, dst, [&](InputArray in, OutputArray out) { clahe(in, out, clipLimit, grid); });
        },
        "src"_a.none(), DST, "clipLimit"_a = 40.0, "tileGridSize"_a = Size(8, 8),
        "Equalises each cell of a grid, as createCLAHE(clipLimit, tileGridSize).apply(src) does.");
    module.def(
        "histogram",
        [](Src src, int bins, double low, double high, Dst hist, Src mask) {
            const Input in("src", src);
            const Input counted = Input::orNone("mask", convertedBy("as_mask", mask));
            return computed({&in, &counted}, hist,
                            [&](OutputArray out) { histogram(in, out, bins, low, high, counted); });
        },
        "src"_a.none(), "bins"_a, "low"_a, "high"_a, "hist"_a = nb::none(), "mask"_a = nb::none(),
        "Counts samples in equal bins, from low up to but not including high.\n\n"
        "The result has a row for each bin and a column for each channel, of int32.");
}

}  // namespace

void defineFilters(nb::module_& module) {
    defineLinear(module);
    defineEdges(module);
    defineRank(module);
    defineGeometry(module);
    defineColour(module);
    defineTone(module);
}

}  // namespace cv::oclfilters::python
