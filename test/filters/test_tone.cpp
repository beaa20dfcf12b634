#include "support/filters.hpp"
#include "support/pipelines.hpp"

namespace cv::oclfilters::test {
namespace {

/// Histograms of every shape: even, peaked to either side, of two levels, and flat.
std::vector<Mat> grayImages() {
    const Mat noise = randomImage({203, 45}, CV_8UC1);
    Mat dark;
    multiply(noise, randomImage({203, 45}, CV_8UC1, 1), dark, 1.0 / 300);
    return {noise,
            dark,
            255 - dark,
            onCpu(gaussianOf(1), noise),
            (noise > 99) / 3 + 20,
            Mat(5, 7, CV_8U, Scalar(77)),
            Mat(1, 1, CV_8U, Scalar(255)),
            Mat(2, 3, CV_8U, Scalar(0))};
}

TEST(Threshold, GivesImgprocsBytes) {
    for (const int type : {CV_8UC3, CV_16UC1, CV_16SC2, CV_32FC1, CV_64FC1}) {
        const Mat image = randomImage({131, 7}, type);
        for (int rule = THRESH_BINARY; rule <= THRESH_TOZERO_INV; ++rule) {
            for (const double level : {-32768.0, -0.5, 0.0, 99.7, 255.0, 7e4}) {
                SCOPED_TRACE(
                    format("%s, rule %d, level %g", nameOfType(type).c_str(), rule, level));
                Mat expected;
                Mat result;
                EXPECT_EQ(oclfilters::threshold(image, result, level, 300.5, rule),
                          cv::threshold(image, expected, level, 300.5, rule));
                EXPECT_TRUE(sameBytes(result, expected));
                if (type != CV_64FC1) {
                    EXPECT_TRUE(sameBytes(
                        onCpu(applying(Pipeline(threshold(Expr::input(), level, 300.5, rule))),
                              image),
                        expected));
                }
            }
        }
    }
    onEveryBackend(thresholdOf(-0.0, 9, THRESH_TRUNC), hostileImage({1043, 19}, CV_32FC2));
}

TEST(Threshold, PicksImgprocsLevels) {
    for (const int method : {THRESH_OTSU, THRESH_TRIANGLE}) {
        for (const Mat& image : grayImages()) {
            Mat expected;
            const double level = cv::threshold(image, expected, 0, 255, method);
            UMat result;
            EXPECT_EQ(oclfilters::threshold(uploaded(image), result, 0, 255, method), level)
                << method;
            EXPECT_EQ(lastRun().backend, backendOfUMats());
            EXPECT_TRUE(sameBytes(downloaded(result), expected));
            Mat inPlace = image.clone();
            EXPECT_EQ(oclfilters::threshold(inPlace, inPlace, 0, 255, method), level) << method;
            EXPECT_TRUE(sameBytes(inPlace, expected));
            EXPECT_TRUE(
                sameBytes(onCpu(formulaOf(method == THRESH_OTSU ? "threshold(in, otsu(in))"
                                                                : "threshold(in, triangle(in))"),
                                image),
                          expected));
        }
    }
}

TEST(Threshold, OtsuTakesTheLowestOfATie) {
    // Both gaps part these equally well.
    for (const int count : {1, 3, 7777}) {
        Mat image;
        repeat(Matx<ushort, 1, 3>(11, 30011, 60011), count, 1, image);
        Mat result;
        EXPECT_EQ(oclfilters::threshold(image, result, 0, 1, THRESH_OTSU), 11);
        image.at<ushort>(2) += 1;
        EXPECT_EQ(oclfilters::threshold(image, result, 0, 1, THRESH_OTSU), 30011);
    }
    const Mat deep = onCpu(gaussianOf(1), randomImage({203, 45}, CV_16UC1));
    Mat expected;
    cv::threshold(deep, expected, 0, 999, THRESH_OTSU | THRESH_BINARY_INV);
    EXPECT_TRUE(sameBytes(
        onEveryBackend(thresholdOf(0, 999, THRESH_OTSU | THRESH_BINARY_INV), deep), expected));
}

TEST(AdaptiveThreshold, ComparesWithOurBlur) {
    const Mat image = randomImage({203, 45}, CV_8UC1) / 16;
    for (const int method : {ADAPTIVE_THRESH_MEAN_C, ADAPTIVE_THRESH_GAUSSIAN_C}) {
        for (const int side : {3, 51}) {
            const Mat mean =
                onCpu(method == ADAPTIVE_THRESH_MEAN_C ? boxOf({side, side})
                                                       : gaussianOf(0, 0, {side, side}),
                      image, BORDER_REPLICATE);
            const Mat difference = converted(image, CV_32F) - converted(mean, CV_32F);
            for (const double c : {-2.5, 0.0, 1.5}) {
                for (const int type : {THRESH_BINARY, THRESH_BINARY_INV}) {
                    const Mat result = onCpu(adaptiveOf(method, type, side, c), image);
                    EXPECT_TRUE(
                        sameBytes(result, (type == THRESH_BINARY ? difference > -std::ceil(c)
                                                                 : difference <= -std::floor(c)) &
                                              200));
                    EXPECT_TRUE(sameBytes(onCpu(applying(Pipeline(adaptiveThreshold(
                                                    Expr::input(), 200, method, type, side, c))),
                                                image, BORDER_REPLICATE),
                                          result));
                    // Its means may round the other way.
                    Mat imgprocs;
                    cv::adaptiveThreshold(image, imgprocs, 200, method, type, side, c);
                    EXPECT_LT(countNonZero(result != imgprocs), 100);
                }
            }
        }
    }
    onEveryBackend(adaptiveOf(ADAPTIVE_THRESH_MEAN_C, THRESH_BINARY_INV, 5, 0.3),
                   hostileImage({37, 35}, CV_32FC1));
}

TEST(EqualizeHist, GivesImgprocsBytes) {
    for (const Mat& image : grayImages()) {
        Mat expected;
        cv::equalizeHist(image, expected);
        EXPECT_TRUE(sameBytes(onEveryBackend(equalizing(), image), expected));
        EXPECT_TRUE(sameBytes(onCpu(formulaOf("equalize(in)"), image), expected));
    }
}

TEST(Tone, TreatsEachChannelAlone) {
    const std::vector<Mat> all = grayImages();
    const std::vector<Mat> planes(all.begin(), all.begin() + 3);
    Mat image;
    cv::merge(planes, image);
    for (const Filter& filter : {equalizing(), claheOf(3, {4, 3})}) {
        std::vector<Mat> results;
        split(onEveryBackend(filter, image), results);
        for (size_t c = 0; c < planes.size(); ++c) {
            EXPECT_TRUE(sameBytes(results[c], onCpu(filter, planes[c])));
        }
    }
}

TEST(Clahe, IsWithinALevelOfImgprocs) {
    for (const int type : {CV_8UC1, CV_16UC1}) {
        // With 35 rows, the last row of cells lies wholly in the reflected border.
        for (const Size size : {Size(1, 1), Size(3, 10), Size(56, 35), Size(64, 45), Size(320, 35),
                                Size(320, 120), Size(1043, 119)}) {
            const Mat image = onCpu(gaussianOf(1), randomImage(size, type));
            for (const auto& [limit, grid] :
                 {std::pair(40.0, Size(8, 8)), {2.5, {3, 1}}, {0, {1, 2}}}) {
                Mat expected;
                createCLAHE(limit, grid)->apply(image, expected);
                const Mat result = type == CV_8UC1 || grid.height == 1
                                       ? onEveryBackend(claheOf(limit, grid), image)
                                       : onCpu(claheOf(limit, grid), image);
                EXPECT_TRUE(within(1, result, converted(expected, CV_64F)))
                    << size << " in " << grid;
            }
        }
    }
}

TEST(Clahe, HasNoSeamsInTiles) {
    const Mat image = onCpu(gaussianOf(1), randomImage({1029, 771}, CV_8UC1));
    for (const int backend : {BACKEND_CPU, BACKEND_OPENCL}) {
        TileOptions options;
        options.backend = backend;
        options.budget = 1 << 20;
        Mat result;
        applyTiled(Pipeline::parse("clahe(in, 2, 8, 13)"), image, result, options);
        EXPECT_TRUE(sameBytes(result, onCpu(claheOf(2, {8, 13}), image)));
    }
}

TEST(Tone, RefusesBadArguments) {
    const Mat image(8, 8, CV_8UC1);
    const Mat floats(8, 8, CV_32FC1);
    EXPECT_THAT([&] { onCpu(thresholdOf(1, 1, 5), image); }, refusedWith("threshold: type is 5"));
    EXPECT_THAT([&] { onCpu(thresholdOf(1, 1, THRESH_OTSU | THRESH_TRIANGLE), image); },
                refusedWith("type is 24"));
    EXPECT_THAT([&] { onCpu(thresholdOf(NAN, 1, THRESH_BINARY), image); },
                refusedWith("thresh is NaN"));
    EXPECT_THAT([&] { onCpu(thresholdOf(1, 1, THRESH_OTSU), floats); },
                refusedWith("src is CV_32FC1; use CV_8UC1 or CV_16UC1"));
    EXPECT_THAT([&] { onCpu(adaptiveOf(0, THRESH_BINARY, 4, 0), image); },
                refusedWith("blockSize is 4"));
    EXPECT_THAT([&] { onCpu(adaptiveOf(2, THRESH_BINARY, 3, 0), image); },
                refusedWith("adaptiveMethod is 2"));
    EXPECT_THAT([&] { onCpu(adaptiveOf(0, THRESH_TRUNC, 3, 0), image); },
                refusedWith("thresholdType is 2"));
    EXPECT_THAT([&] { onCpu(equalizing(), floats); },
                refusedWith("equalizeHist: src is CV_32FC1; use CV_8U"));
    EXPECT_THAT(
        [&] {
            onCpu(claheOf(2, {0, 8}), image);
        },
        refusedWith("clahe: tileGridSize is 0x8"));
    EXPECT_THAT(
        [&] {
            onCpu(claheOf(2, {99999, 99999}), image);
        },
        refusedWith("use 1 to 65535 cells"));
}

}  // namespace
}  // namespace cv::oclfilters::test
