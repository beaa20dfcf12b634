// Passes that share a kernel or a tile give the bytes of the same passes one at a time.

#include "support/driver.hpp"
#include "support/pipelines.hpp"

namespace cv::oclfilters::test {
namespace {

using testing::HasSubstr;

int launchesOf(const Pipeline& pipeline, const Mats& images) {
    const Intercept<clEnqueueNDRangeKernel_pfn> launches;
    resultsOf(pipeline, images, BACKEND_OPENCL);
    return launches.calls();
}

/// Stores each step's result, which is `in` for the next. The image is `in1` for them all.
Mats stepByStep(const std::vector<std::string>& steps, const Mat& image, int border) {
    Mats results{image};
    for (const std::string& step : steps) {
        results =
            resultsOf(Pipeline(Expr::parseAll(step)), {results[0], image}, BACKEND_CPU, border);
    }
    return results;
}

Pipeline inOneGo(const std::vector<std::string>& steps) {
    std::vector<Expr> results{Expr::input()};
    for (const std::string& step : steps) {
        results = Expr::parseAll(step, {{"in", results[0]}, {"in1", Expr::input()}});
    }
    return Pipeline(results);
}

struct JointCase {
    const char* name;
    int type;
    std::vector<std::string> steps;  ///< A formula, a filter and a formula, or the last two.
    int launches = 1;
};

using Joints = testing::TestWithParam<JointCase>;

TEST_P(Joints, TakeNoLaunchOfTheirOwn) {
    const JointCase& joint = GetParam();
    const Pipeline whole = inOneGo(joint.steps);
    // Odd widths are all unaligned, so they share their programs.
    for (const auto& [size, border] : {std::pair(Size(301, 77), BORDER_REFLECT_101),
                                       {{3, 5}, BORDER_REPLICATE},
                                       {{133, 41}, BORDER_WRAP}}) {
        const Mat image = randomImage(size, joint.type);
        const Mats expected = stepByStep(joint.steps, image, border);
        EXPECT_TRUE(sameBytes(resultsOf(whole, {image}, BACKEND_CPU, border), expected)) << size;
        EXPECT_TRUE(sameBytes(resultsOf(whole, {image}, BACKEND_OPENCL, border), expected)) << size;
    }
    EXPECT_EQ(launchesOf(whole, {randomImage({301, 77}, joint.type)}), joint.launches);
}

INSTANTIATE_TEST_SUITE_P(
    , Joints,
    testing::ValuesIn(std::vector<JointCase>{
        {"Separable", CV_8UC3, {"sqrt(in)", "gaussian(in, 1)", "param k = 9;  u8(k * in1 / in)"}},
        {"Multirate", CV_16SC1, {"abs(in)", "gaussian(in, 10)", "s16(in1 - in + col)"}, 3},
        {"Filter2D",
         CV_8UC3,
         {"in[0] - in[2]", "convolve(in, [[1, 2, 1], [0, 4, 2], [3, 1, 1]])", "f16(in / 3)"}},
        {"LargeKernel", CV_16UC1, {"in / 3", "convolve(in, disc(9))", "u16(in / 9), in - in1"}},
        {"Box", CV_8UC4, {"u8(in * 2)", "u8(blur(in, 9))", "u8(in - in1)"}},
        {"FloatBox", CV_32FC3, {"blur(in, 17)", "in[0] * in[2] - row"}, 2},
        {"Median", CV_8UC3, {"u8(in * 2)", "u8(median(in, 3))", "u8(255 * (in > 99))"}},
        {"Bilateral", CV_8UC3, {"255 - in", "bilateral(in, 3, 50, 2)", "merge(in[2], in1[0])"}},
        {"Extremum", CV_8UC1, {"u8(erode(in, 5))", "lut((in1 - in) / 50, [3, 1, 4, 1, 5])"}},
        {"Warp", CV_8UC3, {"warpAffine(in, [[1, 0.1, 0], [0, 1, 2]], 75, 9)", "in[1] / 255"}},
        {"Reduction", CV_8UC3, {"resize(in, 3, 2)", "in[2] / 255, in[1] / 255, in[0] / 255"}},
        {"Enlargement", CV_8UC1, {"resize(in, 401, 99, INTER_CUBIC)", "u8(255 - in)"}},
        {"Padding", CV_8UC3, {"pad(in, 1, 2, 3, 4, 114)", "in[2] / 255, in[0] / 255"}}}),
    [](const auto& test) { return test.param.name; });

TEST(Fusion, PutsZeroBeyondAConstantBorderAndNotTheFormulaOfZero) {
    const std::vector<std::string> steps{"in + 99", "gaussian(in, 1)", "in - in1"};
    const Mat image = randomImage({37, 11}, CV_8UC1);
    EXPECT_TRUE(sameBytes(resultsOf(inOneGo(steps), {image}, BACKEND_OPENCL, BORDER_CONSTANT),
                          stepByStep(steps, image, BORDER_CONSTANT)));
}

TEST(Fusion, WritesSeveralResultsInOneLaunch) {
    const Pipeline three = Pipeline::parse("x = sqrt(gray(in));  u8(9 * x), x - in, f16(1 / x)");
    const Mats images{randomImage({37, 11}, CV_8UC3)};
    EXPECT_TRUE(sameBytes(resultsOf(three, images, BACKEND_OPENCL), resultsOf(three, images)));
    EXPECT_EQ(launchesOf(three, images), 1);
    EXPECT_EQ(countOf("= squareRoot(", three.describe(CV_8UC3)), 1);
}

TEST(Fusion, KeepsTheRestFusedBesideAHeavyPass) {
    const std::string crosses =
        "cross(x) = x.at(-1, 0) + x.at(1, 0) + x.at(0, -1) + x.at(0, 1);"
        "heavy = sum(i = 1..12, (in * i).at(15, i));";
    const int alone = passesOf(Pipeline::parse(crosses + "median(heavy, 5)"), CV_8U);
    EXPECT_GT(alone, 3);
    EXPECT_EQ(passesOf(Pipeline::parse(crosses + "cross(cross(cross(median(heavy, 5))))"), CV_8U),
              alone);
}

TEST(Fusion, ComputesAWideValueOnceForAllItsReaders) {
    const std::string text = Pipeline::parse(
                                 "x = sqrt(merge(i = 1..5, in * i));  gaussian(x[0] + 1, 2) + "
                                 "gaussian(median(x[0].at(1, 1), 7), 3)")
                                 .describe(CV_8U);
    EXPECT_EQ(countOf("= squareRoot(", text), 1);
}

TEST(Fusion, MakesNoStatisticWaitForAnotherThatItDoesNotRead) {
    const Size size(901, 703);
    TileOptions options;
    options.backend = BACKEND_CPU;
    options.budget = 4 << 20;
    int rowsRead = 0;
    const RowSource source = [&](int /*top*/, Mat& rows) {
        rows = 7;
        rowsRead += rows.rows;
    };
    const RowSink sink = [](int /*top*/, const Mat& rows) { EXPECT_EQ(countNonZero(rows), 0); };
    applyToRows(Pipeline::parse("a = in - meanOf(in);  b = u8(in * 2);  a, b - meanOf(b)"), {size},
                {CV_8U}, {source}, {sink, sink}, options);
    EXPECT_EQ(rowsRead, 2 * size.height);
}

TEST(Fusion, IsToldByDescribe) {
    const std::string text = Pipeline::parse("1 / gaussian(sqrt(in), 2)").describe(CV_8UC3);
    EXPECT_THAT(text, HasSubstr("pass 1 (generated, at the start of pass 2)"));
    EXPECT_THAT(text, HasSubstr("pass 3 (generated, at the end of pass 2)"));
}

TEST(Fusion, LooksUpALongFormulaOf16Bits) {
    const Pipeline curve =
        Pipeline::parse("param k = 2;  65535 * toSrgb(k * toLinear(in / 65535))");
    const Mat image = randomImage({500, 300}, CV_16UC3);
    EXPECT_TRUE(sameBytes(onCpu(applying(curve, CV_16U), image),
                          onCpu(applying(curve, CV_16U), converted(image, CV_32F))));
}

// The CPU runs passes tile by tile only on an image that the cache does not hold.
TEST(Fusion, GivesTheSameBytesInTheCpusSmallTiles) {
    const Mat image = randomImage({4500, 260}, CV_8UC3);
    for (const std::vector<std::string>& steps : std::vector<std::vector<std::string>>{
             {"gray(in)", "gaussian(in, 1)", "in.at(1, 0) - in + row", "u8(in), in1 - in"},
             {"u8(median(in, 3))", "in * in", "scale(in, 0.7)", "in + col"},
             {"sqrt(in)", "resize(in, 700, 41)", "in / 9"},
             {"gaussian(in, 1)", "pad(in, 9, 70, 0, 3)", "sqrt(in)",
              "crop(in, 5, 9, 4400, 300)"}}) {
        for (const int border : BORDERS) {
            EXPECT_TRUE(sameBytes(resultsOf(inOneGo(steps), {image}, BACKEND_CPU, border),
                                  stepByStep(steps, image, border)))
                << steps[1] << ", border " << border;
        }
    }
}

}  // namespace
}  // namespace cv::oclfilters::test
