// Each filter's node gives the bytes of its function.

#include "support/filters.hpp"
#include "support/pipelines.hpp"

namespace cv::oclfilters::test {
namespace {

std::vector<std::pair<const char*, Filter>> nodesAndFunctions() {
    const auto sobelOf = [](int dx, int dy, int ksize) -> Filter {
        return [=](InputArray src, OutputArray dst, int border) {
            oclfilters::Sobel(src, dst, -1, dx, dy, ksize, 1, 0, border);
        };
    };
    return {
        {"blur(in, 4)", boxOf({4, 4})},
        {"boxSum(in, 2, 1)", boxOf({2, 1}, -1, {-1, -1}, false)},
        {"sobel(in, 1, 0)", sobelOf(1, 0, 3)},
        {"sobel(in, 1, 2, 5)", sobelOf(1, 2, 5)},
        {"scharr(in, 0, 1)", sobelOf(0, 1, FILTER_SCHARR)},
        {"laplacian(in, 7)",
         [](InputArray src, OutputArray dst, int border) {
             oclfilters::Laplacian(src, dst, -1, 7, 1, 0, border);
         }},
        {"unsharp(in, 2, 0.7, 30)", unsharpOf(2, 0.7, 30)},
        {"sepConvolve(in, [0.25, 0.5, 0.25])", gaussianOf(0, 0, {3, 3})},
        {"blur(in, 40, 17)", boxOf({40, 17})},
        {"median(in, 7)", medianOf(7)},
        {"bilateral(in, 5, 300, 2)", bilateralOf(5, 300, 2)},
        {"erode(in, 3, 2)", morphologyOf(MORPH_ERODE, rectangleOf(3, 3), {-1, -1}, 2)},
        {"dilate(in, disc(7))", morphologyOf(MORPH_DILATE, discOf(7))},
        {"morphology(in, MORPH_CLOSE, rect(2, 5))", morphologyOf(MORPH_CLOSE, rectangleOf(2, 5))},
        {"morphology(in, MORPH_GRADIENT, cross(3))", morphologyOf(MORPH_GRADIENT, discOf(3))},
        {"morphology(in, MORPH_BLACKHAT, 5)", morphologyOf(MORPH_BLACKHAT, rectangleOf(5, 5))},
        {"morphology(in, MORPH_TOPHAT, [[1, 0, 0]])",
         morphologyOf(MORPH_TOPHAT, Mat(Matx13f(1, 0, 0)))}};
}

TEST(Nodes, EqualTheirFunctions) {
    for (const int type : {CV_8UC3, CV_16SC1, CV_32FC2}) {
        const Mat image = randomImage({45, 31}, type);
        for (const auto& [text, function] : nodesAndFunctions()) {
            for (const int border : BORDERS) {
                EXPECT_TRUE(sameBytes(onCpu(formulaOf(text), image, border),
                                      onCpu(function, image, border)))
                    << text << " on " << nameOfType(type) << ", border " << border;
            }
        }
    }
}

TEST(Nodes, AreCalledByNameAsInText) {
    const Mat image = randomImage({61, 45}, CV_8UC3);
    const Expr in = Expr::input();
    const auto resultOf = [&](const String& name, const std::vector<OperationArgument>& arguments) {
        return onCpu(applying(Pipeline(callOperation(name, arguments))), image);
    };
    EXPECT_TRUE(sameBytes(resultOf("blur", {in, 4.0}), onCpu(boxOf({4, 4}), image)));
    EXPECT_TRUE(sameBytes(resultOf("dilate", {in, discOf(7)}),
                          onCpu(morphologyOf(MORPH_DILATE, discOf(7)), image)));
    EXPECT_THAT([&] { resultOf("blurr", {in}); }, refusedWith("there is no operation 'blurr'"));
    EXPECT_THAT([&] { resultOf("disc", {7.0}); }, refusedWith("use getStructuringElement"));
    EXPECT_THAT([&] { resultOf("blur", {in}); }, refusedWith("blur"));
}

TEST(Nodes, ReadAPeriodicHalo) {
    // An intermediate of a wrapped region runs past the image's edge, and lacks the far side.
    const Mat image = randomImage({900, 300}, CV_8UC1);
    for (const char* text :
         {"blur(u8(255 - in), 129, 3)", "blur(255 - in, 129, 3)", "median(u8(255 - in), 7)",
          "erode(u8(255 - in), rect(70, 70))", "laplacian(u8(255 - in), 7) / 999",
          "bilateral(u8(255 - in), 5, 50, 2)"}) {
        const Pipeline pipeline = Pipeline::parse(text);
        const Rect corner(0, 0, 100, 40);
        EXPECT_TRUE(sameBytes(onBothBackends(pipeline, {image}, -1, BORDER_WRAP, corner),
                              onCpu(applying(pipeline), image, BORDER_WRAP)(corner)))
            << text;
    }
}

TEST(Nodes, HitOrMissEqualsItsFunctionOnAMask) {
    const Mat mask = randomImage({45, 31}, CV_8UC1) > 128;
    const Mat pattern(Matx13f(1, 0, -1));
    EXPECT_TRUE(
        sameBytes(onCpu(applying(Pipeline(morphology(Expr::input(), MORPH_HITMISS, pattern))), mask,
                        BORDER_CONSTANT),
                  onCpu(morphologyOf(MORPH_HITMISS, pattern), mask, BORDER_CONSTANT)));
}

TEST(Nodes, EdgeMagnitudeMatchesImgprocsInDoubles) {
    const Mat image = randomImage({61, 45}, CV_8UC3);
    Mat light;
    cvtColor(converted(image, CV_32F), light, COLOR_BGR2GRAY);
    cv::GaussianBlur(converted(light, CV_64F), light, {21, 21}, 1.4);
    std::array<Mat, 2> slopes;
    cv::Sobel(light, slopes[0], -1, 1, 0);
    cv::Sobel(light, slopes[1], -1, 0, 1);
    Mat exact;
    magnitude(slopes[0], slopes[1], exact);
    const Filter edges = formulaOf(
        "g = gaussian(gray(in), 1.4);  x = sobel(g, 1, 0);  y = sobel(g, 0, 1);  sqrt(x * x + y * "
        "y)");
    EXPECT_TRUE(within(0.6, onEveryBackend(edges, image), exact));
}

}  // namespace
}  // namespace cv::oclfilters::test
