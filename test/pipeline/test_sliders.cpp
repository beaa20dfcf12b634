// Parameters as sigmas, windows and options, and building programs ahead.

#include <future>

#include "support/driver.hpp"
#include "support/pipelines.hpp"

namespace cv::oclfilters::test {
namespace {

const Mat IMAGE = randomImage({64, 40}, CV_8UC1);

TEST(Sliders, ListAndGiveTheirValues) {
    Pipeline pipeline =
        Pipeline::parse("param z = 1;  param idle = 2;  param a = 0.1;  a * in + z");
    EXPECT_THAT(pipeline.parameters(), testing::ElementsAre("z", "idle", "a"));
    EXPECT_EQ(pipeline.get("a"), 0.1);
    pipeline.set("a", 0.3);
    EXPECT_EQ(pipeline.get("a"), 0.3);
    EXPECT_THAT([&] { pipeline.get("b"); }, refusedWith("no parameter 'b'"));
}

TEST(Sliders, GiveTheBytesOfAConstant) {
    for (const std::string formula :
         {"gaussian(in, s)", "in - gaussian(gaussian(in, s / 2, 1), s)", "blur(in, s, 2)",
          "median(in, 2 * s + 1)", "erode(in, s)", "dilate(in, disc(s))", "sharpen(in, s / 9)",
          "unsharp(in, s, s)", "bilateral(in, 5, 9 * s, s)", "guided(in, in, s, 99)",
          "convolve(in, [[1, s], [-s, 0]])", "pad(in, 1, 1, 1, 1, s)", "clahe(in, 2, s)"}) {
        Pipeline sliding = Pipeline::parse("param s = 2;" + formula);
        // The first value comes back after others.
        for (const int value : {2, 1, 9, 2}) {
            sliding.set("s", value);
            const Pipeline fixed = Pipeline::parse(format("s = %d;", value) + formula);
            EXPECT_TRUE(sameBytes(onCpu(applying(sliding), IMAGE), onCpu(applying(fixed), IMAGE)))
                << formula << " at " << value;
            EXPECT_EQ(sliding.reach(CV_8U), fixed.reach(CV_8U)) << formula << " at " << value;
        }
    }
}

TEST(Sliders, RoundAWindowAndStartAtNoBlur) {
    const Expr size = Expr::param("size", 4.6);
    Pipeline both(merge(blur(Expr::input(), size + 1), gaussian(Expr::input(), size)));
    EXPECT_TRUE(sameBytes(onCpu(applying(both), IMAGE),
                          onCpu(formulaOf("merge(blur(in, 6), gaussian(in, 4.6))"), IMAGE)));
    both.set("size", 0);
    EXPECT_TRUE(sameBytes(onCpu(applying(both), IMAGE), onCpu(formulaOf("merge(in, in)"), IMAGE)));
}

TEST(Sliders, RoundAWindowWhenTheyAreFixedToo) {
    const Pipeline fixed(Expr::parse("param s = 5.6;  erode(blur(in, s), s / 2)"));
    EXPECT_TRUE(
        sameBytes(onCpu(applying(fixed), IMAGE), onCpu(formulaOf("erode(blur(in, 6), 3)"), IMAGE)));
}

TEST(Sliders, CountAgainstTheLimitOfMatrices) {
    const Pipeline many = Pipeline::parse("param s = 1001;  sum(i = 1..1000, erode(in, s))");
    EXPECT_THAT([&] { many.outputType(CV_8U); },
                refusedWith("the limit is 4194304 matrix elements"));
}

TEST(Sliders, AnswerQuestionsAboutAWindowThatSuitsOnlySomeSizes) {
    const Pipeline relative = Pipeline::parse("median(in, width(in) / 120)");
    const std::vector sizes{Size(600, 9)};
    EXPECT_EQ(relative.outputType({CV_16UC3}, sizes), CV_16UC3);
    EXPECT_EQ(relative.reach(CV_8U).width, 1 << 28);
    EXPECT_EQ(relative.alignment(CV_8U).width, 1 << 28);
    EXPECT_THAT(relative.describe({CV_8U}, sizes), testing::HasSubstr("median(in, 5)"));
}

TEST(Sliders, FollowTheSizeOfTheImage) {
    const Filter relative = formulaOf("gaussian(in, width(in) / 32)");
    for (const int width : {64, 32, 64}) {
        const Mat image = randomImage({width, 9}, CV_8UC1);
        EXPECT_TRUE(sameBytes(onCpu(relative, image),
                              onCpu(formulaOf(format("gaussian(in, %d)", width / 32)), image)));
    }
}

TEST(Sliders, NameABadValueAndRecover) {
    Pipeline pipeline = Pipeline::parse("param k = 3\n1 + median(in, k)");
    pipeline.set("k", 4);
    Mat result;
    EXPECT_THAT([&] { pipeline.apply(IMAGE, result); },
                refusedWith("line 2, column 5: median: ksize is 4"));
    EXPECT_TRUE(result.empty());
    pipeline.set("k", 5);
    EXPECT_TRUE(
        sameBytes(onCpu(applying(pipeline), IMAGE), onCpu(formulaOf("1 + median(in, 5)"), IMAGE)));
}

TEST(Sliders, MoveOnSeveralThreads) {
    const Pipeline shared = Pipeline::parse("param s = 1;  in - gaussian(in, s)");
    const auto sweep = [&] {
        Pipeline own = shared;
        // There are more values than a pipeline keeps plans.
        for (int step = 1; step <= 40; ++step) {
            own.set("s", step / 4.0);
            EXPECT_TRUE(
                sameBytes(onCpu(applying(own), IMAGE),
                          onCpu(formulaOf(format("in - gaussian(in, %d / 4)", step)), IMAGE)));
        }
    };
    std::future<void> other = std::async(std::launch::async, sweep);
    sweep();
    other.get();
}

TEST(Sliders, BuildNothingBetweenValuesThatWereSeen) {
    Pipeline pipeline = Pipeline::parse("param s = 1;  in + s * (in - gaussian(in, s))");
    const auto sweep = [&](double from, double to, double step) {
        for (int i = 0; from + i * step <= to; ++i) {
            pipeline.set("s", from + i * step);
            onBothBackends(pipeline, {IMAGE});
        }
    };
    sweep(7, 13, 1);
    const Intercept<clBuildProgram_pfn> builds;
    sweep(7, 13, 0.11);
    EXPECT_EQ(builds.calls(), 0);
}

TEST(Sliders, BuildNothingAfterPreparingOnAnotherThread) {
    const Pipeline pipeline = Pipeline::parse("param s = 0.8;  in - 0.37 * gaussian(in, s)");
    {
        const Intercept<clBuildProgram_pfn> builds;
        std::async(std::launch::async, [&] { pipeline.prepare(IMAGE.size(), IMAGE.type()); }).get();
        EXPECT_GT(builds.calls(), 0);
    }
    const Intercept<clBuildProgram_pfn> builds;
    onBothBackends(pipeline, {IMAGE});
    EXPECT_EQ(builds.calls(), 0);
}

}  // namespace
}  // namespace cv::oclfilters::test
