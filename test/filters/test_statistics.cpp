#include <numeric>

#include "support/filters.hpp"
#include "support/pipelines.hpp"

namespace cv::oclfilters::test {
namespace {

/// The numbers of each channel that are not NaN, in order.
std::vector<std::vector<double>> sortedChannels(const Mat& image) {
    std::vector<std::vector<double>> channels(image.channels());
    int next = 0;
    for (const double value : Mat_<double>(converted(image, CV_64F).reshape(1))) {
        if (!std::isnan(value)) {
            channels[next].push_back(value);
        }
        next = (next + 1) % image.channels();
    }
    for (std::vector<double>& channel : channels) {
        std::sort(channel.begin(), channel.end());
    }
    return channels;
}

Mat_<float> statisticOf(const std::string& text, const Mat& image) {
    return onCpu(formulaOf("crop(" + text + ", 0, 0, 1, 1)", CV_32F), image).reshape(1);
}

Mat withHoles(Mat image) {
    image.reshape(1).setTo(NAN, randomImage(image.reshape(1).size(), CV_8U) < 20);
    return image;
}

TEST(Statistics, MatchTheirDefinitions) {
    for (const int type : {CV_8UC1, CV_8UC3, CV_16UC2, CV_16SC1, CV_32FC1, CV_32FC(5)}) {
        for (const Size size : {Size(1, 1), Size(1001, 1), Size(307, 211)}) {
            const Mat image = CV_MAT_DEPTH(type) == CV_32F && size.width > 1
                                  ? withHoles(randomImage(size, type))
                                  : randomImage(size, type);
            const auto channels = sortedChannels(image);
            for (int c = 0; c < image.channels(); ++c) {
                SCOPED_TRACE(
                    format("%s of %d, channel %d", nameOfType(type).c_str(), size.area(), c));
                const std::vector<double>& values = channels[c];
                EXPECT_EQ(statisticOf("minOf(in)", image)(c), values.front());
                EXPECT_EQ(statisticOf("maxOf(in)", image)(c), values.back());
                Scalar mean;
                Scalar deviation;
                meanStdDev(values, mean, deviation);
                const double tolerance = 1e-6 * std::max(-values.front(), values.back());
                EXPECT_NEAR(statisticOf("meanOf(in)", image)(c), mean[0], tolerance);
                EXPECT_NEAR(statisticOf("stdOf(in)", image)(c), deviation[0], tolerance);
                for (const double p : {0.0, 1.0, 50.0, 99.8, 100.0}) {
                    EXPECT_EQ(statisticOf(format("percentile(in, %g)", p), image)(c),
                              values[static_cast<size_t>(p / 100 *
                                                         static_cast<double>(values.size() - 1))])
                        << p;
                }
            }
        }
    }
}

TEST(Statistics, TakeEachRankThatDoublesGive) {
    Mat_<ushort> ranks(1, 1001);
    std::iota(ranks.begin(), ranks.end(), 0);
    Pipeline pipeline = Pipeline::parse("param p = 0;  percentile(in, p)");
    for (int tenths = 0; tenths <= 1000; ++tenths) {
        pipeline.set("p", tenths / 10.0);
        ASSERT_EQ(onCpu(applying(pipeline), ranks).at<ushort>(0),
                  static_cast<int>(tenths / 10.0 / 100 * 1000))
            << tenths;
    }
}

TEST(Statistics, HoldAtTheEndsOfFloats) {
    const auto of = [](const char* text, const std::vector<float>& values) {
        return statisticOf(text, Mat(values))(0);
    };
    EXPECT_EQ(of("meanOf(in)", std::vector(999, 0.1F)), 0.1F);
    EXPECT_EQ(of("stdOf(in)", std::vector(999, 0.1F)), 0);
    EXPECT_NEAR(of("meanOf(in)", {-3e38F, 3e38F, 3e38F}), 1e38, 3e32);
    EXPECT_NEAR(of("stdOf(in)", {-3e38F, 3e38F}), 3e38, 3e32);
    EXPECT_NEAR(of("meanOf(in)", {1e-20F, 3e-20F}), 2e-20, 3e-26);
    EXPECT_NEAR(of("stdOf(in)", {1000, 1000.125F}), 0.0625, 1e-7);
    EXPECT_EQ(of("meanOf(in)", {1, INFINITY}), INFINITY);
    EXPECT_EQ(of("percentile(in, 0)", {1, -INFINITY}), -INFINITY);
    for (const char* text :
         {"minOf(in)", "maxOf(in)", "meanOf(in)", "stdOf(in)", "percentile(in, 50)"}) {
        EXPECT_TRUE(std::isnan(of(text, {NAN, NAN}))) << text;
    }
}

const char* const EVERY_STATISTIC =
    "(in - meanOf(in)) / stdOf(in) + minOf(in) / maxOf(in) + percentile(in, 30)";

TEST(Statistics, AreTheSameOnEveryBackend) {
    for (const Size size : awkwardSizes()) {
        onEveryBackend(formulaOf(EVERY_STATISTIC, CV_32F), withHoles(randomImage(size, CV_32FC3)));
    }
}

TEST(Statistics, AreTheSameInTilesAndStreams) {
    const Mat image = withHoles(randomImage({901, 703}, CV_32FC3));
    const Pipeline pipeline = Pipeline::parse(EVERY_STATISTIC);
    const Mat expected = onCpu(applying(pipeline), image);
    for (const int backend : {BACKEND_CPU, BACKEND_OPENCL}) {
        TileOptions options;
        options.backend = backend;
        options.budget = 24 << 20;
        std::vector<double> fractions;
        options.progress = [&](double done) { return fractions.push_back(done), true; };
        Mat result;
        applyTiled(pipeline, image, result, options);
        EXPECT_EQ(lastRun().backend, backend == BACKEND_CPU ? backend : backendOfUMats());
        EXPECT_TRUE(sameBytes(result, expected));
        EXPECT_TRUE(std::is_sorted(fractions.begin(), fractions.end()));
        EXPECT_EQ(fractions.back(), 1);

        // Floats take two phases to measure, and one more gives the result.
        int rowsRead = 0;
        Mat streamed;
        applyToRows(
            pipeline, image.size(), image.type(),
            [&](int top, Mat& rows) {
                EXPECT_EQ(top, std::exchange(rowsRead, rowsRead + rows.rows) % image.rows);
                image.rowRange(top, top + rows.rows).copyTo(rows);
            },
            [&](int /*top*/, const Mat& rows) { streamed.push_back(rows); }, options);
        EXPECT_EQ(rowsRead, 3 * image.rows);
        EXPECT_TRUE(sameBytes(streamed, expected));
    }
}

TEST(Statistics, MayMeasureWhatOthersGave) {
    const Mat image = onCpu(gaussianOf(2), randomImage({901, 703}, CV_8UC1));
    const Pipeline pipeline = Pipeline::parse(
        "small = scale(in, 0.3);  a = u8(in - minOf(small));  b = clahe(equalize(a), 3, 7, 5)\n"
        "u8(255 * (b > otsu(b))), small - meanOf(gaussian(b, 2))");
    for (const int border : {BORDER_REFLECT_101, BORDER_WRAP}) {
        TileOptions options;
        options.backend = BACKEND_CPU;
        options.budget = 1 << 20;
        options.borderType = border;
        Mats tiled;
        EXPECT_GT(applyTiled(pipeline, image, tiled, options).cpuTiles, 20);
        EXPECT_TRUE(sameBytes(tiled, resultsOf(pipeline, {image}, BACKEND_CPU, border)));
    }
}

TEST(Statistics, StopAtACancelWhileMeasuring) {
    TileOptions options;
    options.backend = BACKEND_CPU;
    options.progress = [](double /*done*/) { return false; };
    Mat result;
    EXPECT_TRUE(
        applyTiled(Pipeline::parse("in - minOf(in)"), patternImage({99, 99}), result, options)
            .cancelled);
    EXPECT_TRUE(result.empty());
}

TEST(Statistics, TakeARegionAsTheWholeImage) {
    const Mat image = patternImage({40, 30});
    const Rect region(5, 6, 7, 3);
    const Filter stretch = formulaOf("blur(in, 3) - meanOf(in) + 128");
    EXPECT_TRUE(sameBytes(onCpu(stretch, image(region)), onCpu(stretch, image(region).clone())));
}

TEST(Statistics, FitAnySizeThroughGrayAndTables) {
    const Mat image(30, 40, CV_8UC3, Scalar(50, 100, 200));
    const Mat balanced = onCpu(formulaOf("x = scale(in, 0.5);  x * u8(gray(u8(meanOf(x)))) / "
                                         "meanOf(x) + lut(minOf(x)[0] / 50, [7, 9])"),
                               image);
    EXPECT_TRUE(sameBytes(balanced, Mat(15, 20, CV_8UC3, Scalar::all(124 + 9))));
}

TEST(Statistics, NameABudgetThatDoesForEveryPhase) {
    const Pipeline pipeline = Pipeline::parse("canny(equalize(in), 50, 150)");
    const Mat image = patternImage({500, 300});
    TileOptions options;
    options.backend = BACKEND_CPU;
    options.budget = 100;
    Mat result;
    try {
        applyTiled(pipeline, image, result, options);
    } catch (const ArgumentError& error) {
        options.budget = std::stoul(error.err.substr(error.err.find("needs ") + 6));
    }
    applyTiled(pipeline, image, result, options);
    EXPECT_TRUE(sameBytes(result, onCpu(applying(pipeline), image)));
}

TEST(Statistics, RefuseWhatTheyDoNotTake) {
    const Mat image = patternImage({9, 9});
    EXPECT_THAT([&] { onCpu(formulaOf("in > otsu(in / 2)"), image); },
                refusedWith("column 6: otsu: x has depth CV_32F; round it with u8(x) or u16(x)"));
    EXPECT_THAT([&] { onCpu(formulaOf("equalize(u16(in))"), image); },
                refusedWith("x has depth CV_16U; round it with u8(x)"));
    EXPECT_THAT([] { Pipeline::parse("percentile(in, 101)"); },
                refusedWith("p is 101; use 0 to 100"));
    EXPECT_THAT([&] { onCpu(formulaOf("1 + percentile(in, width(in) * 20)"), image); },
                refusedWith("column 5: percentile: p is 180"));
    EXPECT_THAT([] { Pipeline::parse("percentile(in, in)"); }, refusedWith("p depends on pixels"));
    EXPECT_THAT([] { Pipeline::parse("scale(in, 1 / maxOf(in))"); },
                refusedWith("factor depends on pixels"));
}

TEST(Statistics, CountMoreSamplesThan32BitsHold) {
    // Each row is 100 but for a 0 and some of 200. With 32 bits, the count of 100 would be small.
    const Size size(1 << 16, (1 << 16) + 300);
    TileOptions options;
    options.backend = BACKEND_CPU;
    Mat result;
    applyToRows(
        Pipeline::parse("crop(merge(otsu(in), equalize(in)), 0, 0, 300, 1)"), size, CV_8UC1,
        [](int /*top*/, Mat& rows) {
            rows = 100;
            rows.colRange(0, 256) = 200;
            rows.col(0) = 0;
        },
        [&](int /*top*/, const Mat& rows) { result = rows.clone(); }, options);
    EXPECT_EQ(result.at<Vec2b>(0), Vec2b(100, 0));
    EXPECT_EQ(result.at<Vec2b>(1), Vec2b(100, 255));
    EXPECT_EQ(result.at<Vec2b>(299), Vec2b(100, 254));
}

Mat_<int> countedByHand(const Mat& image, int bins, double low, double high,
                        const Mat_<uchar>& mask) {
    Mat_<int> counts(bins, image.channels(), 0);
    const Mat_<double> samples = converted(image, CV_64F).reshape(1);
    for (int i = 0; i < static_cast<int>(samples.total()); ++i) {
        if (samples(i) >= low && samples(i) < high &&
            (mask.empty() || mask(i / counts.cols) != 0)) {
            ++counts(static_cast<int>((samples(i) - low) * bins / (high - low)), i % counts.cols);
        }
    }
    return counts;
}

TEST(Histogram, CountsExactly) {
    const Size size(1043, 19);
    for (const int type : {CV_8UC1, CV_8UC3, CV_8UC(5), CV_16UC1, CV_16SC2, CV_32FC1, CV_64FC1}) {
        for (const Mat& mask : {Mat(), Mat(randomImage(size, CV_8U) > 99)}) {
            for (const auto& [bins, low, high] : {std::tuple(256, 0.0, 256.0),
                                                  {1, -7.5, 1e3},
                                                  {10, 0.0, 255.0},
                                                  {70000, -4e4, 3e4}}) {
                const Mat image = hostileImage(size, type);
                const Filter count = histogramOf(bins, low, high, mask);
                const bool isOnDevice = type == (mask.empty() ? CV_8UC3 : CV_32FC1);
                EXPECT_TRUE(
                    sameBytes(isOnDevice ? onEveryBackend(count, image) : onCpu(count, image),
                              countedByHand(image, bins, low, high, mask)))
                    << nameOfType(type) << " in " << bins;
            }
        }
    }
}

TEST(Histogram, RefusesBadArguments) {
    const Mat image(4, 4, CV_8U);
    EXPECT_THAT([&] { onCpu(histogramOf(0, 0, 1), image); }, refusedWith("histogram: bins is 0"));
    EXPECT_THAT([&] { onCpu(histogramOf(9, 1, 1), image); }, refusedWith("low is 1 and high is 1"));
    EXPECT_THAT([&] { onCpu(histogramOf(9, 0, INFINITY), image); }, refusedWith("high is inf"));
    EXPECT_THAT([&] { onCpu(histogramOf(9, 0, 1, Mat(4, 5, CV_8U)), image); },
                refusedWith("mask is 5x4; it must be 4x4 like src"));
}

}  // namespace
}  // namespace cv::oclfilters::test
