#include "support/driver.hpp"
#include "support/filters.hpp"
#include "support/resampling.hpp"

namespace cv::oclfilters::test {
namespace {

const std::vector<int> METHODS{INTER_NEAREST,   INTER_NEAREST_EXACT, INTER_LINEAR,
                               INTER_CUBIC,     INTER_LANCZOS4,      INTER_AREA,
                               INTER_LINEAR_AA, INTER_CUBIC_AA,      INTER_LANCZOS3_AA};

const std::vector<int> TYPES{CV_8UC1,  CV_8UC2,  CV_8UC3,  CV_8UC4,  CV_8UC(5),   CV_16UC1,
                             CV_16UC3, CV_16SC2, CV_32FC1, CV_32FC3, CV_32FC(17), CV_64FC2};

/// Tiny, odd, by a whole factor, each way on each axis, and far enough to take several passes.
const std::vector<std::pair<Size, Size>> CHANGES{
    {{1, 1}, {5, 3}},      {{7, 9}, {1, 1}},      {{2, 3}, {3, 2}},     {{64, 48}, {16, 12}},
    {{61, 47}, {122, 94}}, {{203, 45}, {68, 31}}, {{45, 31}, {301, 9}}, {{700, 5}, {33, 23}},
    {{900, 130}, {7, 2}},  {{33, 40}, {33, 41}}};

testing::AssertionResult keepsToFormula(const Mat& result, const Mat& image, int method,
                                        Size2d factor = {}) {
    const bool picks = method == INTER_NEAREST || method == INTER_NEAREST_EXACT;
    return within(picks ? 0 : linearTolerance(image, result), result,
                  reference::resized(image, result.size(), method, factor));
}

Mat byImgproc(const Mat& image, Size size, int method, Size2d factor = {}) {
    Mat result;
    cv::resize(image, result, size, factor.width, factor.height, method);
    return result;
}

TEST(Resize, KeepsToEachFormula) {
    for (const int type : TYPES) {
        for (const auto& [from, to] : CHANGES) {
            const Mat image = randomImage(from, type);
            for (const int method : METHODS) {
                ASSERT_TRUE(keepsToFormula(onCpu(resizingTo(to, method), image), image, method))
                    << nameOfType(type) << " " << from << " by method " << method;
            }
        }
    }
}

TEST(Resize, TakesPositionsFromTheFactors) {
    const Mat image = randomImage({47, 35}, CV_32FC1);
    for (const Size2d factor : {Size2d(0.5, 0.5), {0.31, 0.77}, {1.37, 0.4}, {2.5, 3.3}}) {
        for (const int method : METHODS) {
            const Mat result = onCpu(resizingTo({}, method, factor), image);
            EXPECT_EQ(result.size(), byImgproc(image, {}, INTER_LINEAR, factor).size());
            EXPECT_TRUE(keepsToFormula(result, image, method, factor)) << factor << method;
        }
    }
}

TEST(Resize, MeansWhatImgprocMeans) {
    for (const auto& [from, to] : CHANGES) {
        const Mat image = randomImage(from, CV_32FC3);
        for (const int method :
             {INTER_NEAREST, INTER_LINEAR, INTER_CUBIC, INTER_LANCZOS4, INTER_AREA}) {
            // imgproc has its positions in floats, and drops slivers of area.
            EXPECT_TRUE(within(method == INTER_NEAREST ? 0 : 0.25,
                               onCpu(resizingTo(to, method), image), byImgproc(image, to, method)))
                << from << " by method " << method;
        }
    }
}

TEST(Resize, LinearExactGivesImgprocsBytes) {
    for (const int type : {CV_8UC1, CV_8UC2, CV_8UC3, CV_8UC(5), CV_16UC1, CV_16UC2, CV_16UC4}) {
        SCOPED_TRACE(nameOfType(type));
        for (const auto& [from, to] : CHANGES) {
            const Mat image = randomImage(from, type);
            EXPECT_TRUE(sameBytes(onCpu(resizingTo(to, INTER_LINEAR_EXACT), image),
                                  byImgproc(image, to, INTER_LINEAR_EXACT)))
                << from;
        }
        const Mat image = randomImage({199, 83}, type);
        for (const Size2d factor : {Size2d(0.5, 0.5), {0.5, 0.25}, {1.7, 0.9}, {1.001, 1.001}}) {
            EXPECT_TRUE(
                sameBytes(onEverySimdTarget(resizingTo({}, INTER_LINEAR_EXACT, factor), image),
                          byImgproc(image, {}, INTER_LINEAR_EXACT, factor)))
                << factor;
        }
    }
    const Mat shorts = randomImage({40, 30}, CV_16SC1);
    EXPECT_TRUE(keepsToFormula(onCpu(resizingTo({57, 11}, INTER_LINEAR_EXACT), shorts), shorts,
                               INTER_LINEAR));
}

struct BackendCase {
    const char* name;
    int type;
    int method;
    Size2d factor;
    Layout layout = Layout::SKEWED;
};

using ResizeOnEveryBackend = testing::TestWithParam<BackendCase>;

TEST_P(ResizeOnEveryBackend, GivesTheSameBytes) {
    const auto& [name, type, method, factor, layout] = GetParam();
    for (const Size size : {Size(2, 2), Size(9, 5), Size(171, 67), Size(1043, 19)}) {
        const Size least(cvCeil(1 / factor.width), cvCeil(1 / factor.height));
        const Mat image = hostileImage(
            {std::max(size.width, least.width), std::max(size.height, least.height)}, type);
        onEveryBackend(resizingTo({}, method, factor), image, BORDER_DEFAULT, layout);
    }
}

INSTANTIATE_TEST_SUITE_P(
    , ResizeOnEveryBackend,
    testing::ValuesIn(std::vector<BackendCase>{
        {"Nearest", CV_32FC3, INTER_NEAREST, {1.7, 0.3}},
        {"Linear", CV_8UC3, INTER_LINEAR, {0.25, 0.25}, Layout::ALIGNED},
        {"LinearFarApart", CV_8UC4, INTER_LINEAR, {0.004, 0.1}},
        {"LinearWithZeroWeights", CV_32FC3, INTER_LINEAR, {0.6, 0.6}},
        {"LinearBothWays", CV_32FC3, INTER_LINEAR, {1.4, 0.7}},
        {"CubicFarApart", CV_32FC1, INTER_CUBIC, {0.15, 0.4}},
        {"Halved", CV_16SC4, INTER_LINEAR, {0.5, 0.5}},
        {"PixelsThatAreQuads", CV_8UC4, INTER_AREA, {0.25, 0.25}, Layout::ALIGNED},
        {"PickedQuads", CV_32FC4, INTER_NEAREST, {0.6, 0.6}, Layout::ALIGNED},
        {"EnlargedFloats", CV_32FC3, INTER_LINEAR, {1.3, 1.3}},
        {"Cubic", CV_16SC2, INTER_CUBIC, {2.3, 1.9}},
        {"Lanczos", CV_32FC1, INTER_LANCZOS4, {1.1, 0.8}},
        {"Area", CV_8UC1, INTER_AREA, {0.334, 0.334}},
        {"Antialiased", CV_16UC4, INTER_LANCZOS3_AA, {0.1, 0.1}, Layout::ALIGNED},
        {"InSeveralPasses", CV_8UC3, INTER_CUBIC_AA, {0.02, 0.05}},
        {"Exact8U", CV_8UC3, INTER_LINEAR_EXACT, {0.5, 0.5}},
        {"Exact16U", CV_16UC1, INTER_LINEAR_EXACT, {0.7, 1.3}}}),
    [](const auto& test) { return test.param.name; });

TEST(Resize, ReadsFourChannelsThatStartAtAnySample) {
    const Mat samples = randomImage({4 * 62, 30}, CV_16UC1);
    const Filter halve = resizingTo({30, 15}, INTER_AREA);
    for (int first = 0; first < 4; ++first) {
        const Range columns(first, first + 4 * 60);
        UMat result;
        halve(uploaded(samples).colRange(columns).reshape(4), result, BORDER_DEFAULT);
        EXPECT_EQ(lastRun().backend, backendOfUMats());
        EXPECT_TRUE(sameBytes(downloaded(result),
                              onCpu(halve, samples.colRange(columns).clone().reshape(4))))
            << first;
    }
}

TEST(Resize, GivesTheSameBytesOnAPlainDevice) {
    const PlainDevice plain;
    const Mat image = hostileImage({700, 150}, CV_32FC4);
    for (const Filter& filter :
         {resizingTo({67, 15}, INTER_LANCZOS3_AA), resizingTo({701, 151}, INTER_LANCZOS3_AA),
          resizingTo({910, 195}, INTER_LINEAR)}) {
        EXPECT_TRUE(sameBytes(onDevice(filter, image), onCpu(filter, image)));
    }
}

TEST(Resize, KeepsOddSamplesUnderWeightsOfOne) {
    const Mat row = randomImage({256, 1}, CV_8UC1);
    EXPECT_TRUE(sameBytes(onCpu(resizingTo({256, 3}, INTER_LINEAR_EXACT), row), repeat(row, 3, 1)));
    for (const int depth : {CV_8U, CV_16U, CV_16S}) {
        EXPECT_TRUE(sameBytes(onCpu(doublingTo(), Mat(1, 1, depth, Scalar(101))),
                              Mat(2, 2, depth, Scalar(101))));
    }
}

// The CPU picks pixels with shuffles of 16 bytes, which hold many pixels, one, or a part of one.
// It copies pixels of the common sizes one by one if they lie far apart.
TEST(Resize, PicksPixelsOfEverySize) {
    for (const int channels : {1, 2, 3, 4, 5, 6, 8, 12, 15, 16, 17, 33}) {
        const Mat image = randomImage({97, 3}, CV_8UC(channels));
        for (const int width : {1, 5, 16, 48, 96, 131, 400}) {
            Mat expected;
            cv::resize(image, expected, {width, 2}, 0, 0, INTER_NEAREST);
            EXPECT_TRUE(sameBytes(onCpu(resizingTo({width, 2}, INTER_NEAREST), image), expected));
        }
    }
}

// The sums of a halving are exact in floats, so rounding those gives the right bytes. The sizes
// leave rows shorter than a vector, a vector that overlaps, and outputs with a pixel missing.
TEST(Resize, HalvesIntegersAsFloatsDo) {
    const Filter half = resizingTo({}, INTER_LINEAR, {0.5, 0.5});
    for (const int depth : {CV_8U, CV_16U, CV_16S}) {
        for (const int channels : {1, 2, 3, 4}) {
            for (const Size size : {Size(6, 4), Size(300, 10), Size(303, 11)}) {
                const Mat image = randomImage(size, CV_MAKETYPE(depth, channels));
                EXPECT_TRUE(sameBytes(onEverySimdTarget(half, image),
                                      converted(onCpu(half, converted(image, CV_32F)), depth)))
                    << nameOfType(image.type()) << " " << size;
            }
        }
    }
}

// Three channels take the loop of any linear reduction, and fewer have one of their own.
TEST(Resize, HalvesFloatsAlikeInAnyNumberOfChannels) {
    const Filter half = resizingTo({}, INTER_LINEAR, {0.5, 0.5});
    const auto firstChannels = [](const Mat& image, int count) {
        return image.reshape(1, image.size().area())
            .colRange(0, count)
            .clone()
            .reshape(count, image.rows);
    };
    for (const Size size : {Size(6, 4), Size(300, 10), Size(303, 11)}) {
        const Mat denormal = randomImage(size, CV_32FC3) * 1e-42;
        const Mat huge = randomImage(size, CV_32FC3) * 3e35;
        const Mat negativeZeros(size, CV_32FC3, Scalar::all(-0.0));
        ASSERT_TRUE(std::signbit(*negativeZeros.ptr<float>()));
        for (const Mat& image : {hostileImage(size, CV_32FC3), denormal, huge, negativeZeros}) {
            for (const int channels : {1, 2}) {
                EXPECT_TRUE(sameBytes(onEverySimdTarget(half, firstChannels(image, channels)),
                                      firstChannels(onCpu(half, image), channels)))
                    << channels << " channels, " << size;
            }
        }
    }
}

TEST(Resize, AntialiasedMethodsDoNotAlias) {
    Mat_<uchar> stripes(73, 730);
    stripes.forEach([](uchar& pixel, const int* at) { pixel = at[1] % 2 * 255; });
    const auto swing = [&](int method) {
        const Mat inner = onCpu(resizingTo({100, 10}, method), stripes).colRange(3, 97);
        return norm(converted(inner, CV_32F) - 127.5, NORM_INF);
    };
    EXPECT_GT(swing(INTER_LINEAR), 100);
    for (const int method : {INTER_LINEAR_AA, INTER_CUBIC_AA, INTER_LANCZOS3_AA}) {
        EXPECT_LE(swing(method), 2.5) << method;
    }
}

// The values are those of Pillow's Image.resize on the same pixels as floats.
TEST(Resize, AntialiasedMethodsArePillows) {
    const Mat image = converted(patternImage({11, 1}), CV_32F);
    const std::vector<std::pair<int, Vec4f>> byPillow{
        {INTER_LINEAR_AA, {50.8889F, 156.9000F, 132.5833F, 89.9074F}},
        {INTER_CUBIC_AA, {43.8997F, 163.4889F, 133.2730F, 88.2597F}},
        {INTER_LANCZOS3_AA, {41.7238F, 164.8300F, 136.6247F, 86.4363F}}};
    for (const auto& [method, values] : byPillow) {
        EXPECT_TRUE(within(1e-3, onCpu(resizingTo({4, 1}, method), image), Mat(values).t()));
    }
}

TEST(Resize, ThereAndBackShiftsNothing) {
    Mat_<float> ramp(1, 100);
    ramp.forEach([](float& value, const int* at) { value = static_cast<float>(at[1]); });
    for (const int method : {int{INTER_LINEAR}, int{INTER_CUBIC_AA}, int{INTER_LANCZOS3_AA}}) {
        const Mat back =
            onCpu(resizingTo(ramp.size(), method), onCpu(resizingTo({370, 1}, method), ramp));
        EXPECT_TRUE(within(0.01, back.colRange(8, 92), ramp.colRange(8, 92))) << method;
    }
}

TEST(Resize, KeepsANaNInsideItsWindow) {
    // Thirds put every third output on a source pixel, where its neighbours have no weight.
    EXPECT_EQ(countNaNs(onCpu(resizingTo({96, 96}, INTER_LINEAR), onesAround(NAN))), 5 * 5);
    EXPECT_EQ(countNaNs(onCpu(resizingTo({96, 96}, INTER_CUBIC), onesAround(NAN))), 9 * 9);
    EXPECT_EQ(countNaNs(onCpu(resizingTo({8, 8}, INTER_AREA), onesAround(NAN))), 1);
}

TEST(Resize, StaysAccurateOverMillionsOfTaps) {
    const Mat flat(1, 3'000'000, CV_32F, Scalar(0.7));
    for (const int method : {int{INTER_AREA}, int{INTER_LANCZOS3_AA}}) {
        EXPECT_TRUE(within(7e-6, onCpu(resizingTo({2, 1}, method), flat), Mat(1, 2, CV_64F, 0.7)));
    }
    // Taken in the wrong order, this has 10^12 sums.
    EXPECT_TRUE(within(7e-6, onCpu(resizingTo({2, 400'000}, INTER_LINEAR), flat),
                       Mat(400'000, 2, CV_64F, 0.7)));
}

TEST(Resize, TakesARegionForAWholeImageAndWorksInPlace) {
    const Mat parent = randomImage({171, 67}, CV_8UC1);
    const Rect region(9, 5, 120, 48);
    const Filter third = resizingTo({40, 16}, INTER_AREA);
    const Mat expected = onCpu(third, parent(region).clone());
    const Rect inside(20, 10, 40, 16);
    const Mat host = parent.clone();
    third(host(region), host(inside), BORDER_DEFAULT);
    EXPECT_TRUE(sameBytes(host(inside), expected));
    const UMat device = uploaded(parent);
    third(device(region), device(inside), BORDER_DEFAULT);
    EXPECT_TRUE(sameBytes(downloaded(device), host));

    Mat same = parent(region);
    third(same, same, BORDER_DEFAULT);
    EXPECT_TRUE(sameBytes(same, expected));
}

TEST(Resize, TakesTheDepthsThatImgprocTakes) {
    Mat labels(31, 45, CV_32SC3);
    randu(labels, INT_MIN, INT_MAX);
    EXPECT_TRUE(sameBytes(onEveryBackend(resizingTo({77, 9}, INTER_NEAREST), labels),
                          byImgproc(labels, {77, 9}, INTER_NEAREST)));
    EXPECT_TRUE(sameBytes(onCpu(resizingTo({77, 9}, INTER_LINEAR_EXACT), labels / 4),
                          byImgproc(labels / 4, {77, 9}, INTER_LINEAR_EXACT)));
    EXPECT_THAT(lastRun().reason, testing::HasSubstr("left to imgproc"));
}

TEST(Resize, RefusesBadSizesAtOnce) {
    const Mat image(30, 40, CV_8UC3);
    Mat dst(1, 1, CV_8U);
    const auto resizing = [&](Size size, double factor, int method = INTER_LINEAR) {
        return [=, &dst] { oclfilters::resize(image, dst, size, factor, factor, method); };
    };
    EXPECT_THAT(resizing({0, 5}, 0), refusedWith("dsize is 0x5, and fx and fy are 0"));
    EXPECT_THAT(resizing({}, NAN), refusedWith("fx is nan; use a number above 0"));
    EXPECT_THAT(resizing({}, -2), refusedWith("fx is -2; use a number above 0"));
    EXPECT_THAT(resizing({}, 0.01),
                refusedWith("the scaled size is 0.4x0.3; it must be at least 1x1"));
    EXPECT_THAT(resizing({}, 1e8),
                refusedWith("is 4000000000x3000000000; the limit is 268435456 rows"));
    EXPECT_THAT(resizing({1 << 26, 1 << 26}, 0), refusedWith("1099511627776 pixels in all"));
    EXPECT_THAT(resizing({9, 9}, 0, 7), refusedWith("interpolation is 7; use INTER_NEAREST"));
    EXPECT_THAT(
        [&] {
            oclfilters::resize(Mat(4, 4, CV_32S), dst, {9, 9});
        },
        refusedWith("src has depth CV_32S"));
    EXPECT_EQ(dst.size(), Size(1, 1));
}

}  // namespace
}  // namespace cv::oclfilters::test
