#include "../../samples/jobs.hpp"
#include "../../samples/recipes.hpp"
#include "pinned.hpp"

namespace cv::oclfilters::test {
namespace {

const std::vector<int> NATIVE_TYPES{CV_8UC3,  CV_8UC1,  CV_8UC4, CV_16UC2,
                                    CV_16SC3, CV_32FC1, CV_32FC4};

/// Calls `filter` with a list of images, which `parts` makes from the source's pixels.
Filter ofSeveral(const Filter& filter, const std::function<std::vector<Mat>(const Mat&)>& parts) {
    return [=](InputArray src, OutputArray dst, int border) {
        filter(parts(src.getMat()), dst, border);
    };
}

std::vector<Mat> planesOf(const Mat& image) {
    std::vector<Mat> planes;
    split(image, planes);
    return planes;
}

std::vector<Mat> withMask(const Mat& image) {
    return {image, noise(image.size(), CV_8U) > 99};
}

std::vector<Mat> withOtherAndMask(const Mat& image) {
    Mat other;
    flip(image, other, -1);
    return {image, other, withMask(image).back()};
}

/// pyrDown takes no constant border.
Filter halvingOrReplicating() {
    return [](auto& src, auto& dst, int border) {
        oclfilters::pyrDown(src, dst, {}, border == BORDER_CONSTANT ? BORDER_REPLICATE : border);
    };
}

Mat weights(int width, int height) {
    return noise({width, height}, CV_32F) / 4096;
}

Filter grayOfPlanes() {
    return ofSeveral([](auto& src, auto& dst, int) { toGrayPlanar(src, dst); }, planesOf);
}

Filter grayCorrelation(const Mat& kernel) {
    return [=](auto& src, auto& dst, int border) {
        grayFilter2D(src, dst, -1, kernel, GRAY_BT601, ORDER_BGR, border);
    };
}

Filter separableOf(const Mat& x, const Mat& y) {
    return [=](auto& src, auto& dst, int border) {
        oclfilters::sepFilter2D(src, dst, -1, x, y, {-1, -1}, 3, border);
    };
}

Filter blurOf(Size ksize) {
    return [=](auto& src, auto& dst, int border) {
        oclfilters::blur(src, dst, ksize, {-1, -1}, border);
    };
}

Filter sobelOf(int ddepth, int ksize) {
    return [=](auto& src, auto& dst, int border) {
        oclfilters::Sobel(src, dst, ddepth, 1, 0, ksize, 1, 0, border);
    };
}

Filter scharrOf(int dx, int dy) {
    return [=](auto& src, auto& dst, int border) {
        oclfilters::Scharr(src, dst, CV_32F, dx, dy, 0.3, 1, border);
    };
}

Filter laplacianOf(int ksize) {
    return [=](auto& src, auto& dst, int border) {
        oclfilters::Laplacian(src, dst, -1, ksize, 1, 0, border);
    };
}

Filter erosionBy(const Mat& element) {
    return [=](auto& src, auto& dst, int border) {
        oclfilters::erode(src, dst, element, {-1, -1}, 1, border);
    };
}

Filter dilationBy(const Mat& element) {
    return [=](auto& src, auto& dst, int border) {
        oclfilters::dilate(src, dst, element, {-1, -1}, 2, border);
    };
}

/// The source, repeated to a size that every format takes.
Filter asFrame(int code) {
    return [=](auto& src, auto& dst, int) {
        oclfilters::cvtColor(repeat(src.getMat(), 3, 2), dst, code);
    };
}

/// The source is the chroma.
Filter asTwoPlanes(int standard) {
    return [=](auto& src, auto& dst, int) {
        oclfilters::cvtColorTwoPlane(noise(src.size() * 2, CV_8U), src, dst, COLOR_YUV2BGR_NV12,
                                     standard);
    };
}

}  // namespace

std::vector<PinnedCase> pinnedFunctions() {
    const std::vector<int> colours{CV_8UC3, CV_32FC3};
    const Mat turn(Matx23d(0.83, -0.41, 3.3, 0.39, 0.91, -9.7));
    const Mat tilt(Matx33d(0.9, 0.21, -7.2, -0.1, 1.3, -3.1, 0.002, 0.007, 1));
    return {
        {"toGray", 0x9ce259b9d8ad7139, grayOf()},
        {"toGray_bt709", 0x32b80c6e62ee4138, grayOf(GRAY_BT709, ORDER_RGB)},
        {"toGrayPlanar", 0x9ce259b9d8ad7139, grayOfPlanes()},
        {"filter2D_3x3", 0xff961559b991bef7, correlationWith(weights(3, 3))},
        {"filter2D_17x6", 0x070b07688e9a9975,
         correlationWith(weights(17, 6), CV_32F, {2, 5}, 0.25)},
        {"sepFilter2D_5x3", 0x141fcd32d2a94f6a, separableOf(weights(5, 1), weights(3, 1))},
        {"sepFilter2D_99x3", 0x1142cddd66666192, separableOf(weights(99, 1), weights(3, 1))},
        {"grayFilter2D", 0x4ee29126d50b8930, grayCorrelation(weights(3, 3))},
        {"sharpen", 0xcb9169ee75615a36, sharpeningBy(0.7)},
        {"GaussianBlur_1", 0x48a1eaf52a40d1f4, gaussianOf(1)},
        {"GaussianBlur_10", 0x5ce84cb5e8cca755, gaussianOf(10)},
        {"GaussianBlur_50x2", 0x56d27a6c850a4e13, gaussianOf(50, 2)},
        {"GaussianBlur_ksize", 0xfa4db14ab6b78cd7, gaussianOf(0, 0, {7, 7})},
        {"unsharpMask", 0x0ef4f5b509569f41, unsharpOf(1, 1.5, 4)},
        {"blur", 0x34520999d565dbbc, blurOf({4, 9})},
        {"boxFilter", 0x041dfde100a72b22, boxOf({130, 2}, CV_32F, {3, 0}, false)},
        {"Sobel_3", 0xd0682c6f2ff11043, sobelOf(CV_16S, 3)},
        {"Sobel_13", 0x3f357026cf0b963d, sobelOf(CV_32F, 13)},
        {"Scharr", 0x831da7037383f5f4, scharrOf(0, 1)},
        {"Laplacian_1", 0xafe4d0ca55cbfe17, laplacianOf(1)},
        {"Laplacian_7", 0x58ea006f2961052a, laplacianOf(7)},
        {"medianBlur_3", 0xb8a1548d9ceffa77, medianOf(3)},
        {"medianBlur_5", 0x56408c073afe5af7, medianOf(5)},
        {"medianBlur_9", 0xd510452ce3957a14, medianOf(9)},
        {"medianBlur_17", 0x1adacbea7a796631, medianOf(17)},
        {"erode", 0xa505d3023e0c0dac, erosionBy(rectangleOf(11, 19))},
        {"dilate", 0xca833da6cbda0b4b, dilationBy(discOf(5))},
        {"morphologyEx", 0x82dc872d23f533a9, morphologyOf(MORPH_TOPHAT, discOf(5))},
        {"resize_nearest", 0xc5d1910bfcdd4fcb, resizingTo({29, 50}, INTER_NEAREST)},
        {"resize_nearest_exact", 0x4912c78277e4d3a4, resizingTo({29, 50}, INTER_NEAREST_EXACT)},
        {"resize_linear", 0x2879f9ecdb4d5dde, resizingTo({50, 11}, INTER_LINEAR)},
        {"resize_linear_exact", 0x067f11fd61c0362a, resizingTo({29, 50}, INTER_LINEAR_EXACT)},
        {"resize_cubic", 0xd4b8d12cac66b440, resizingTo({301, 97}, INTER_CUBIC)},
        {"resize_area", 0x1fc6b90034a82f19, resizingTo({68, 15}, INTER_AREA)},
        {"resize_lanczos4", 0x4de242b5cfb4538d, resizingTo({150, 40}, INTER_LANCZOS4)},
        {"resize_linear_aa", 0x9086b71e62bf93d3, resizingTo({50, 11}, INTER_LINEAR_AA)},
        {"resize_cubic_aa", 0x1f40912b673fa797, resizingTo({3, 2}, INTER_CUBIC_AA)},
        {"resize_lanczos3_aa", 0xa04697be6a3263db, resizingTo({50, 11}, INTER_LANCZOS3_AA)},
        {"pyrDown", 0x3d6829deecad5616, halvingOrReplicating()},
        {"pyrUp", 0x7722d643683641bc, doublingTo()},
        {"bilateralFilter", 0x96b31b100441b9ba, bilateralOf(5, 90, 2)},
        {"blur_wide", 0xbc97146ab6a251c3, blurOf({41, 17}), {CV_32FC1, CV_32FC4}},
        {"cvtColor_swap",
         0xa355941f0c925bbc,
         conversionBy(COLOR_BGR2RGBA),
         {CV_8UC3, CV_16UC4, CV_32FC3}},
        {"cvtColor_to_hsv", 0x5894f5b5fc3db15b, conversionBy(COLOR_BGR2HSV), colours},
        {"cvtColor_from_hsv", 0x320ecdbdaad2a536, conversionBy(COLOR_HSV2BGR), colours},
        {"cvtColor_to_hls", 0xb6d4de64fbe4a203, conversionBy(COLOR_BGR2HLS), colours},
        {"cvtColor_from_hls", 0x016267215f38a066, conversionBy(COLOR_HLS2BGR), colours},
        {"cvtColor_to_lab", 0x474edeae562eb30e, conversionBy(COLOR_BGR2Lab), colours},
        {"cvtColor_from_lab", 0xe1be43b5caf0d979, conversionBy(COLOR_Lab2BGR), colours},
        {"cvtColor_to_ycrcb",
         0xd5ad316c78fc4dbe,
         conversionBy(COLOR_BGR2YCrCb),
         {CV_8UC3, CV_16UC3, CV_32FC4}},
        {"cvtColor_nv12", 0x5f5d3b7afd1ee02d, asFrame(COLOR_YUV2BGR_NV12), {CV_8UC1}},
        {"cvtColor_yuy2", 0x57ad5b467cfe7b87, asFrame(COLOR_YUV2BGR_YUY2), {CV_8UC2}},
        {"cvtColorTwoPlane", 0xaf079007e15f3508, asTwoPlanes(YUV_BT709), {CV_8UC2}},
        {"LUT", 0xc2584313cf530838, lookingUpIn(noise({256, 1}, CV_8U)), {CV_8UC3, CV_8UC1}},
        {"warpAffine_nearest", 0xde0aaf9a9a274957,
         warpingBy(turn, {77, 31}, INTER_NEAREST, Scalar::all(9))},
        {"warpAffine_linear", 0x8a6ef0db0ba47c94,
         warpingBy(turn, {77, 31}, INTER_LINEAR, Scalar::all(9))},
        {"warpPerspective_cubic", 0x3758553aecb7e088, warpingBy(tilt, {77, 31}, INTER_CUBIC)},
        {"remap_lanczos4", 0x5afad6a0283e0bbe,
         remappingBy(noise({33, 9}, CV_32FC2) / 16, {}, INTER_LANCZOS4)},
        {"histogram", 0x727b0d8d9e58d738, histogramOf(37, -20, 999)},
        {"threshold", 0x1fe6bd97aa24eb64, thresholdOf(99.5, 200, THRESH_TOZERO)},
        {"threshold_otsu",
         0x4d351b46b83abfde,
         thresholdOf(0, 255, THRESH_OTSU),
         {CV_8UC1, CV_16UC1}},
        {"threshold_triangle", 0xeb4c834d0c67cbb8, thresholdOf(0, 255, THRESH_TRIANGLE), {CV_8UC1}},
        {"adaptiveThreshold", 0x795f48b49fa67ef1,
         adaptiveOf(ADAPTIVE_THRESH_GAUSSIAN_C, THRESH_BINARY, 7, 2)},
        {"equalizeHist", 0x7daf754445d5495d, equalizing(), {CV_8UC1, CV_8UC3}},
        {"clahe", 0xf30c04bca8433574, claheOf(3, {4, 3}), {CV_8UC1, CV_8UC3, CV_16UC2}},
        {"Canny", 0xde7b1b603178e37b, cannyOf(200, 700), {CV_8UC1, CV_8UC3, CV_8UC4}},
        {"guidedFilter",
         0x0eed3ad81ca4eb80,
         selfGuidedOf(9, 400),
         {CV_8UC1, CV_8UC3, CV_16UC2, CV_32FC1}},
    };
}

std::vector<PinnedCase> pinnedFormulas() {
    const std::vector<int> colour{CV_8UC3, CV_16SC3, CV_32FC4};
    Pipeline letterbox = Pipeline::parse(recipes::LETTERBOX);
    letterbox.set("side", 63);
    const Pipeline kuwahara(recipes::kuwahara(Expr::input(), 1));
    return {
        {"emboss", 0x9ba7ef7cb7f79e32, formulaOf(recipes::EMBOSS), NATIVE_TYPES},
        {"sepia", 0xdba599b09fb401c0, formulaOf(recipes::SEPIA), colour},
        {"difference_of_gaussians", 0xcf40a802e161509b, formulaOf(recipes::DIFFERENCE_OF_GAUSSIANS),
         NATIVE_TYPES},
        {"local_contrast", 0xd90dde520a26e15a, formulaOf(recipes::LOCAL_CONTRAST), NATIVE_TYPES},
        {"kuwahara", 0xf332eb368e90c5ac, applying(kuwahara), NATIVE_TYPES},
        {"blur_inside_mask", 0x198c58bdfddaf969,
         ofSeveral(formulaOf(recipes::BLUR_INSIDE_MASK), withMask), NATIVE_TYPES},
        {"blur_skipping_nans", 0x21b1d3d00c706aba, formulaOf(recipes::BLUR_SKIPPING_NANS),
         NATIVE_TYPES},
        {"blur_with_alpha",
         0x36d7546bb61ec5cd,
         formulaOf(recipes::BLUR_WITH_ALPHA),
         {CV_8UC4, CV_32FC4}},
        {"pyramid_blend", 0xa9d9ecf6bbe30e78,
         ofSeveral(formulaOf(recipes::PYRAMID_BLEND), withOtherAndMask), NATIVE_TYPES},
        {"letterbox", 0x4e1f88d942d6b177, applying(letterbox), NATIVE_TYPES},
        {"statistics",
         0xa9442db7f6633a25,
         formulaOf("(in - meanOf(in)) / stdOf(in) + minOf(in) / maxOf(in) + percentile(in, 30)",
                   CV_32F),
         {CV_32FC3, CV_8UC3, CV_8UC1, CV_16UC2, CV_16SC4}},
        {"curves", 0x95627fcee1bc96e6,
         formulaOf("toSrgb(in / 99) + toLinear(in / 255) + lut(in / 50, [3, 1, 4, 1, 5])", CV_32F),
         NATIVE_TYPES},
        {"arithmetic", 0x9e36ae8a65304915,
         formulaOf("exp(in / 999) + log(in) * pow(abs(in), 0.3) + col / 7 - row", CV_32F),
         NATIVE_TYPES},
        {"angles", 0x5413d81e1972eff5,
         formulaOf("sin(in) + cos(in / 9) * atan2(in, col - 5) + in % 7.5", CV_32F), NATIVE_TYPES},
    };
}

std::vector<PinnedJob> pinnedJobs() {
    return {{"scanner", 0x2eb653ed76e77837, jobs::SCANNER, {{{1024, 768}, CV_8UC3}}, 8 << 20},
            {"video",
             0x8e43237853a93414,
             jobs::VIDEO,
             {{{1920, 1080}, CV_8UC1}, {{960, 540}, CV_8UC2}, {{1280, 720}, CV_32FC1}},
             16 << 20},
            {"editor",
             0x75898741de02bb4e,
             jobs::EDITOR,
             {{{2048, 320}, CV_16UC3}, {{65536, 1}, CV_16UC1}},
             16 << 20},
            {"microscopy",
             0xf96bcdad32489c13,
             jobs::MICROSCOPY,
             {{{768, 512}, CV_16UC3}, {{768, 512}, CV_16UC3}},
             16 << 20}};
}

}  // namespace cv::oclfilters::test
