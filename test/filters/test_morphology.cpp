#include "support/filters.hpp"
#include "support/reference.hpp"

namespace cv::oclfilters::test {
namespace {

struct ElementCase {
    const char* name;
    int op;
    int type;
    Mat element;
    Point anchor{-1, -1};
    std::optional<Scalar> blank{};
    Layout layout = Layout::SKEWED;
};

Mat speckles(Size size) {
    Mat element = randomImage(size, CV_8U) > 60;
    element.at<uchar>(size.height / 2, size.width / 2) = 1;
    return element;
}

using Elements = testing::TestWithParam<ElementCase>;

TEST_P(Elements, AreExactOnEveryBackend) {
    const ElementCase& c = GetParam();
    const Filter filter = morphologyOf(c.op, c.element, c.anchor, 1,
                                       c.blank.value_or(morphologyDefaultBorderValue()));
    for (const Size size : {Size(1, 1), Size(2, 5), Size(21, 75), Size(543, 3)}) {
        const Mat image = hostileImage(size, c.type);
        for (const int border : BORDERS) {
            SCOPED_TRACE(format("border %d", border));
            EXPECT_TRUE(sameBytes(onEveryBackend(filter, image, border, c.layout),
                                  reference::ranked(image, c.element, c.op == MORPH_DILATE ? 1 : 0,
                                                    border, c.anchor, c.blank)));
        }
    }
}

INSTANTIATE_TEST_SUITE_P(
    , Elements,
    testing::ValuesIn(std::vector<ElementCase>{
        {"Square3", MORPH_DILATE, CV_32FC1, rectangleOf(3, 3)},
        {"Square31", MORPH_DILATE, CV_8UC1, rectangleOf(31, 31), {-1, -1}, {}, Layout::ALIGNED},
        {"Even", MORPH_ERODE, CV_16SC3, rectangleOf(8, 2), {-1, -1}, Scalar(-20000, 5, 20000)},
        {"ShortestCores", MORPH_ERODE, CV_32FC2, rectangleOf(9, 8), {8, 0}},
        {"WidestRow", MORPH_DILATE, CV_8UC4, rectangleOf(128, 1), {-1, -1}, Scalar(1, 254, 255, 4)},
        {"TallestColumn", MORPH_ERODE, CV_16UC1, rectangleOf(1, 128), {0, 120}},
        {"Wide", MORPH_ERODE, CV_16UC1, rectangleOf(150, 3), {149, 1}},
        {"Tall", MORPH_ERODE, CV_16UC1, rectangleOf(2, 130), {0, 2}, Scalar(300)},
        {"Disc", MORPH_DILATE, CV_8UC3, discOf(33)},
        {"WidestDiscOfOneKernel", MORPH_ERODE, CV_8UC4, discOf(31), {-1, -1}, {}, Layout::ALIGNED},
        {"DiscReadInParts", MORPH_DILATE, CV_32FC1, discOf(19), {3, 15}, Scalar(0.25)},
        {"DiscTooDeepForOneKernel", MORPH_ERODE, CV_32FC1, discOf(25)},
        {"SmallDisc", MORPH_DILATE, CV_8UC3, discOf(11), {2, 9}, Scalar(3, 250, 9)},
        {"WidestUnrolledDisc", MORPH_ERODE, CV_32FC4, discOf(15)},
        {"Cross", MORPH_ERODE, CV_16SC1, getStructuringElement(MORPH_CROSS, {3, 7})},
        {"Speckles", MORPH_ERODE, CV_32FC1, speckles({19, 6})},
        {"Ring", MORPH_ERODE, CV_32FC1, discOf(7) == 0, {0, 6}, Scalar(-3.5)},
        {"Doubles", MORPH_ERODE, CV_64FC2, discOf(5)},
        {"FiveChannels", MORPH_DILATE, CV_16SC(5), rectangleOf(5, 6)}}),
    [](const auto& test) { return test.param.name; });

TEST(Morphology, RectanglesOfEverySideAreExact) {
    const Mat image = randomImage({190, 170}, CV_16UC1);
    for (int side = 9; side <= 134; ++side) {
        const Mat element = rectangleOf(side, 143 - side);
        Mat expected;
        cv::erode(image, expected, element);
        EXPECT_TRUE(sameBytes(
            onEveryBackend(morphologyOf(MORPH_ERODE, element), image, BORDER_CONSTANT), expected))
            << side;
    }
}

TEST(Morphology, EveryOperationEqualsImgprocs) {
    const Mat image = randomImage({61, 45}, CV_8UC1);
    for (int op = MORPH_ERODE; op <= MORPH_BLACKHAT; ++op) {
        for (const Mat& element : {Mat(), rectangleOf(4, 3), discOf(5), speckles({4, 3})}) {
            for (const int iterations : {0, 1, 3}) {
                SCOPED_TRACE(
                    format("op %d, %d columns, %d iterations", op, element.cols, iterations));
                for (const auto& [border, blank] :
                     {std::pair(BORDER_CONSTANT, morphologyDefaultBorderValue()),
                      {BORDER_CONSTANT, Scalar(99)},
                      {BORDER_REFLECT, Scalar()}}) {
                    Mat expected;
                    cv::morphologyEx(image, expected, op, element, {-1, -1}, iterations, border,
                                     blank);
                    const Filter filter = morphologyOf(op, element, {-1, -1}, iterations, blank);
                    EXPECT_TRUE(sameBytes(element.cols == 5 ? onEveryBackend(filter, image, border)
                                                            : onCpu(filter, image, border),
                                          expected));
                }
            }
        }
    }
}

TEST(Morphology, DifferencesSaturate) {
    const Mat image = randomImage({61, 9}, CV_16SC3);
    Mat expected;
    cv::morphologyEx(image, expected, MORPH_GRADIENT, rectangleOf(8, 2));
    EXPECT_TRUE(sameBytes(
        onEveryBackend(morphologyOf(MORPH_GRADIENT, rectangleOf(8, 2)), image, BORDER_CONSTANT),
        expected));
}

TEST(Morphology, HitOrMissEqualsImgprocs) {
    const Mat image = randomImage({61, 45}, CV_8UC1);
    for (const Matx<int, 2, 3>& pattern :
         {Matx<int, 2, 3>(0, 1, -1, 1, 0, -1), {0, 1, 1, 0, 0, 1}, {-1, 0, 0, -1, -1, 0}}) {
        for (const Scalar& blank : {morphologyDefaultBorderValue(), Scalar(200)}) {
            Mat expected;
            cv::morphologyEx(image, expected, MORPH_HITMISS, pattern, {-1, -1}, 1, BORDER_CONSTANT,
                             blank);
            EXPECT_TRUE(sameBytes(
                onEveryBackend(morphologyOf(MORPH_HITMISS, Mat(pattern), {-1, -1}, 1, blank), image,
                               BORDER_CONSTANT),
                expected));
        }
    }
}

TEST(Morphology, ErodeDropsANaNAndDilateSpreadsIt) {
    Mat result;
    oclfilters::erode(onesAround(NAN), result, noArray());
    EXPECT_TRUE(sameBytes(result, onesAround(1)));
    oclfilters::dilate(onesAround(NAN), result, noArray());
    EXPECT_EQ(countNaNs(result), 9);
}

TEST(Morphology, AWindowWhollyOutsideIsInfinite) {
    const Filter leftNeighbour = morphologyOf(MORPH_ERODE, Mat(Matx13f(1, 0, 0)));
    EXPECT_TRUE(sameBytes(onEveryBackend(leftNeighbour, Mat(Matx12f(1, 2)), BORDER_CONSTANT),
                          Mat(Matx12f(INFINITY, 1))));
}

TEST(Morphology, TheDefaultKernelIsCentred) {
    const Mat image = patternImage({20, 10});
    Mat expected;
    Mat result;
    cv::erode(image, expected, noArray(), {0, 0});
    oclfilters::erode(image, result, noArray(), {0, 0});
    EXPECT_TRUE(sameBytes(result, expected));
}

TEST(Morphology, MillionsOfIterationsOfARectangleFloodTheImage) {
    const Mat image = randomImage({70, 50}, CV_16UC1);
    double least = 0;
    minMaxLoc(image, &least);
    for (const int border : BORDERS) {
        EXPECT_TRUE(sameBytes(
            onEveryBackend(morphologyOf(MORPH_ERODE, {}, {-1, -1}, 5000000), image, border),
            Mat(image.size(), CV_16U, Scalar(least))));
    }
}

TEST(Morphology, RefusesBadArguments) {
    const Mat image(4, 4, CV_8UC3);
    const auto call = [&](int op, const Mat& element, int iterations) {
        return [=] { onCpu(morphologyOf(op, element, {-1, -1}, iterations), image); };
    };
    EXPECT_THAT(call(8, {}, 1), refusedWith("morphologyEx: op is 8; use MORPH_ERODE"));
    EXPECT_THAT(call(MORPH_OPEN, {}, INT_MAX), refusedWith("use 0 to 8388608"));
    EXPECT_THAT(call(MORPH_OPEN, discOf(3), 70000), refusedWith("use 0 to 65536"));
    EXPECT_THAT(call(MORPH_HITMISS, {}, 1), refusedWith("MORPH_HITMISS takes CV_8UC1"));
}

}  // namespace
}  // namespace cv::oclfilters::test
