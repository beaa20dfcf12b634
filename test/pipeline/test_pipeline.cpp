#include <thread>

#include "support/driver.hpp"
#include "support/filters.hpp"
#include "support/pipelines.hpp"
#include "support/reference.hpp"

namespace cv::oclfilters::test {
namespace {

using testing::HasSubstr;
using testing::Not;

const Expr IN = Expr::input();

Expr crossMean(const Expr& x) {
    return (x.at(-1, 0) + x.at(1, 0) + x.at(0, -1) + x.at(0, 1)) / 4;
}

Expr repeated(int times, const std::function<Expr(const Expr&)>& step) {
    Expr x = IN;
    for (int i = 0; i < times; ++i) {
        x = step(x);
    }
    return x;
}

TEST(Pipelines, AppliesTheBorderToEachValue) {
    const Filter nested = applying(Pipeline(((IN + 1).at(2, -1) + Expr::col()).at(-1, 2)), CV_32F);
    for (const Size size : awkwardSizes()) {
        const Mat image = randomImage(size, CV_8UC2);
        Mat_<Vec2f> columns(size);
        columns.forEach([](Vec2f& pixel, const int* at) { pixel = Vec2f::all(at[1]); });
        for (const int border : BORDERS) {
            SCOPED_TRACE(format("border %d", border));
            const Mat inner =
                reference::shifted(converted(image, CV_32F) + Scalar::all(1), {2, -1}, border);
            EXPECT_TRUE(sameBytes(onEveryBackend(nested, image, border),
                                  reference::shifted(inner + columns, {-1, 2}, border)));
        }
    }
}

TEST(Pipelines, ReadsFarOffsets) {
    const Filter far = formulaOf("in.at(-300, 17)");
    for (const Size size : awkwardSizes()) {
        const Mat image = randomImage(size, CV_16SC3);
        for (const int border : BORDERS) {
            EXPECT_TRUE(sameBytes(onEveryBackend(far, image, border),
                                  reference::shifted(image, {-300, 17}, border)));
        }
    }
}

TEST(Pipelines, ARoundedChainEqualsTheFunctions) {
    const Mat kernel = randomKernel({3, 5});
    for (const int depth : {CV_8U, CV_16U}) {
        const auto round = depth == CV_8U ? u8 : u16;
        const Pipeline chain(
            convolve(round(sharpen(round(gaussian(round(gray(IN)), 5)), 0.3)), kernel));
        const Mat image = randomImage({131, 70}, CV_MAKETYPE(depth, 3));
        Mat expected = image;
        for (const Filter& step :
             {grayOf(), gaussianOf(5), sharpeningBy(0.3), correlationWith(kernel)}) {
            expected = onCpu(step, expected);
        }
        EXPECT_TRUE(sameBytes(
            depth == CV_8U ? onEveryBackend(applying(chain), image) : onCpu(applying(chain), image),
            expected));
    }
}

TEST(Pipelines, EqualsGrayFilter2D) {
    const Mat image = randomImage({531, 40}, CV_8UC4);
    const Mat kernel = randomKernel({3, 3});
    Mat expected;
    grayFilter2D(image, expected, CV_32F, kernel, GRAY_BT709, ORDER_RGB);
    const Pipeline fused(convolve(gray(IN, GRAY_BT709, ORDER_RGB), kernel));
    EXPECT_TRUE(sameBytes(
        onEveryBackend(applying(fused, CV_32F), image, BORDER_DEFAULT, Layout::ALIGNED), expected));
    EXPECT_EQ(passesOf(fused, CV_8UC4), 1);
}

TEST(Pipelines, LooksUpAFormulaOfOneByte) {
    const Filter gamma = formulaOf("-999 * pow(in / 255, 0.45)", CV_16S);
    const Mat image = randomImage({301, 9}, CV_8UC3);
    const Mat result = onEveryBackend(gamma, image);
    EXPECT_TRUE(sameBytes(result, onCpu(gamma, converted(image, CV_32F))));
    expectRegionsMatch(gamma, image, BORDER_DEFAULT, result);
}

TEST(Pipelines, LooksUpMoreSamplesThanAnIntCounts) {
    // Pages that are only read take no memory.
    const Size size(1 << 16, (1 << 15) + 1);
    const std::unique_ptr<void, void (*)(void*)> zeros(calloc(size.width, size.height), free);
    Mat result;
    Pipeline::parse("255 - in").apply(Mat(size, CV_8U, zeros.get()), result);
    EXPECT_EQ(countNonZero(result.col(size.width - 1) == 255), size.height);
}

TEST(Pipelines, CoordinatesAreTheParentsUnlessIsolated) {
    const Mat parent(30, 40, CV_32F);
    const Pipeline place = Pipeline::parse("merge(col, row)");
    const Rect region(7, 11, 5, 5);
    EXPECT_EQ(onBothBackends(place, {parent}, -1, BORDER_DEFAULT, region).at<Vec2f>(2, 1),
              Vec2f(8, 13));
    EXPECT_EQ(onBothBackends(place, {parent}, -1, BORDER_ISOLATED, region).at<Vec2f>(2, 1),
              Vec2f(1, 2));
}

TEST(Pipelines, TakesMoreInputsThanOneKernelDoes) {
    std::vector<Mat> frames;
    Expr sum;
    Mat expected = Mat::zeros(9, 33, CV_32F);
    for (int i = 0; i < 12; ++i) {
        frames.push_back(randomImage(expected.size(), CV_8U, i));
        sum += Expr::input(i);
        expected += converted(frames.back(), CV_32F);
    }
    EXPECT_TRUE(sameBytes(onBothBackends(Pipeline(sum), frames, CV_32F), expected));
}

TEST(Pipelines, LeavesManyChannelsToTheCpu) {
    const Mat image = randomImage({50, 20}, CV_16UC3);
    const Filter wide = formulaOf("x = sharpen(merge(in, in), 0); gaussian(x, 0.01).at(1, 0)[4]");
    Mat green;
    extractChannel(reference::shifted(image, {1, 0}, BORDER_DEFAULT), green, 1);
    const AllowFallback lenient;
    UMat result;
    wide(image, result, BORDER_DEFAULT);
    EXPECT_THAT(lastRun().reason, HasSubstr("more than 4 channels"));
    EXPECT_TRUE(sameBytes(downloaded(result), green));
}

TEST(Pipelines, SetChangesOneCopyAndBuildsNothing) {
    const Mat image(5, 21, CV_8UC3, Scalar::all(10));
    const Pipeline original = Pipeline::parse("param gain = 2; param unused = 0; gain * in");
    Pipeline copy = original;
    EXPECT_TRUE(sameBytes(onDevice(applying(copy), image), image * 2));
    const Intercept<clBuildProgram_pfn> builds;
    copy.set("gain", 7);
    copy.set("unused", 1);
    EXPECT_TRUE(sameBytes(onBothBackends(copy, {image}), image * 7));
    EXPECT_TRUE(sameBytes(onBothBackends(original, {image}), image * 2));
    EXPECT_EQ(builds.calls(), 0);
    EXPECT_THAT([&] { copy.set("gian", 1); },
                refusedWith("no parameter 'gian'; the nearest is 'gain'"));
}

TEST(Pipelines, AppliesFromSeveralThreads) {
    const Pipeline shared = Pipeline::parse("param gain = 2; gain * in");
    const Mat image = randomImage({21, 5}, CV_8UC3);
    std::array<std::thread, 4> threads;
    for (size_t i = 0; i < threads.size(); ++i) {
        threads[i] = std::thread([&, i] {
            Pipeline own = shared;
            own.set("gain", static_cast<double>(i));
            for (int call = 0; call < 20; ++call) {
                EXPECT_TRUE(sameBytes(onBothBackends(own, {image}), image * i));
                EXPECT_TRUE(sameBytes(onBothBackends(shared, {image}), image * 2));
            }
        });
    }
    for (std::thread& thread : threads) {
        thread.join();
    }
}

TEST(Pipelines, NothingReturnsToTheHostBetweenPasses) {
    useTheDeviceOnce();
    const UMat src = uploaded(randomImage({401, 60}, CV_8UC3));
    UMat dst;
    const Intercept<clEnqueueReadBuffer_pfn> reads;
    const Intercept<clEnqueueMapBuffer_pfn> maps;
    const Intercept<clEnqueueNDRangeKernel_pfn> launches;
    Pipeline::parse("u8(gaussian(u8(gaussian(in, 10)), 10))").apply(src, dst);
    EXPECT_EQ(launches.calls(), 6);
    EXPECT_EQ(reads.calls() + maps.calls(), 0);
}

TEST(Pipelines, FusesArithmeticAndSharesSubexpressions) {
    const Pipeline pipeline =
        Pipeline::parse("sqrt(in + 1).at(1, 0) * sqrt(in + 1) + sqrt(in + 1)");
    EXPECT_EQ(passesOf(pipeline, CV_8UC1), 1);
    EXPECT_EQ(countOf("= squareRoot(", pipeline.describe(CV_8UC1)), 1);
    EXPECT_EQ(
        countOf("built-in", Pipeline::parse("gaussian(in, 2) / gaussian(in, 2)").describe(CV_8U)),
        1);
}

TEST(Pipelines, NestedNeighbourhoodsGrowLinearly) {
    EXPECT_EQ(passesOf(Pipeline(repeated(2, crossMean)), CV_8UC1), 1);
    const size_t of20 = Pipeline(repeated(20, crossMean)).describe(CV_8UC1).size();
    EXPECT_LT(Pipeline(repeated(200, crossMean)).describe(CV_8UC1).size(), 11 * of20);
    EXPECT_EQ(Pipeline(repeated(200, crossMean)).reach(CV_8UC1), Size(200, 200));
}

TEST(Pipelines, StoresLongArithmeticThatPassesShare) {
    const auto branches = [](int count) {
        const Expr shared = repeated(20 * count, [](const Expr& x) { return sqrt(x); });
        Expr sum;
        for (int i = 1; i <= count; ++i) {
            sum += gaussian(shared + i, 2);
        }
        return Pipeline(sum).describe(CV_8UC1);
    };
    EXPECT_EQ(countOf("= squareRoot(", branches(5)), 100);
}

TEST(Pipelines, DescribesInputsOfDifferentTypes) {
    const Pipeline pipeline = Pipeline::parse("merge(in, gaussian(in1, 2))");
    EXPECT_THAT(pipeline.describe({CV_8UC3, CV_32FC1}), HasSubstr("gives CV_8UC4"));
    EXPECT_EQ(pipeline.reach({CV_8UC3, CV_32FC1}), pipeline.reach(CV_32F));
    EXPECT_NE(pipeline.reach(CV_8U), pipeline.reach(CV_32F));
}

TEST(Pipelines, StoresWhatLocalMemoryCannotHold) {
    Expr sum;
    Mat expected = Mat::zeros(40, 50, CV_32FC1);
    const Mat image = randomImage(expected.size(), CV_8UC1);
    for (int i = 1; i <= 12; ++i) {
        sum += (IN * i).at(15, i);
        expected += reference::shifted(converted(image, CV_32F) * i, {15, i}, BORDER_DEFAULT);
    }
    EXPECT_GT(passesOf(Pipeline(sum), CV_8UC1), 1);
    EXPECT_TRUE(sameBytes(onCpu(applying(Pipeline(sum), CV_32F), image), expected));
}

TEST(Pipelines, ACallersNamesStayOutOfTheKernel) {
    const std::string hostile = "*/ #error \"%s%n\n";
    Pipeline pipeline(Expr::param(hostile, 2) * IN);
    pipeline.set(hostile, 3);
    const std::string text = pipeline.describe(CV_8UC3);
    EXPECT_THAT(text.substr(text.find("KERNEL")), Not(HasSubstr("error")));
    const Mat image(5, 21, CV_8UC3, Scalar::all(10));
    EXPECT_TRUE(sameBytes(onDevice(applying(pipeline), image), image * 3));
}

TEST(Pipelines, ReachAndAlignmentLetOthersTile) {
    const Pipeline pipeline = Pipeline::parse("in.at(3, 0) - gaussian(sharpen(in), 7, 11)");
    const Mat image = randomImage({400, 400}, CV_8UC1);
    const Size reach = pipeline.reach(image.type());
    const Size step = pipeline.alignment(image.type());
    const Rect cut(5 * step.width, 7 * step.height, 250, 250);
    const Rect inner(Point(reach), cut.size() - reach * 2);
    const Filter filter = applying(pipeline, CV_32F);
    EXPECT_TRUE(
        sameBytes(onCpu(filter, image(cut).clone())(inner), onCpu(filter, image)(cut)(inner)));

    EXPECT_EQ(Pipeline::parse("in.at(-3, 0) + sharpen(in).at(0, 2)").reach(CV_8U), Size(3, 3));
    EXPECT_EQ(Pipeline::parse("in + col").alignment(CV_8U), Size(1 << 28, 1));
}

TEST(Pipelines, NamesTheNodeWhoseChannelsDoNotMatch) {
    const Mat image(4, 4, CV_8UC3);
    Mat dst(1, 1, CV_8U);
    EXPECT_THAT([&] { Pipeline(1 + IN * merge(IN[0], 2)).apply(image, dst); },
                refusedWith("in * merge(..., 2) combines 3 channels with 2"));
    EXPECT_THAT([&] { Pipeline::parse("x = 1\nx + gray(in)[1]").apply(image, dst); },
                refusedWith("line 2, column 13: gray(in)[1] takes channel 1 of 1"));
    const Pipeline doubled(repeated(40, [](const Expr& x) { return merge(x, x); }));
    EXPECT_THAT([&] { doubled.apply(image, dst); }, refusedWith("channels; the limit is"));
    EXPECT_EQ(dst.size(), Size(1, 1));
}

TEST(Pipelines, RefusesBadImages) {
    const Mat image(4, 4, CV_8UC1);
    const Pipeline sum = Pipeline::parse("in + in1");
    Mat dst;
    EXPECT_THAT([&] { sum.apply(image, dst); }, refusedWith("has 1 of the 2 images"));
    EXPECT_THAT(
        [&] {
            sum.apply(std::vector{image, image.row(0)}, dst);
        },
        refusedWith("in + in1 combines 4x4 with 4x1"));
    EXPECT_THAT(
        [&] {
            sum.apply(std::vector{image.row(0), image.row(1)}, dst);
        },
        refusedWith("place them alike"));
    EXPECT_THAT([&] { Pipeline().apply(Mat(4, 4, CV_64F), dst); },
                refusedWith("input 0 has depth CV_64F"));
    EXPECT_THAT([&] { Pipeline().apply(image, dst, CV_64F); },
                refusedWith("the output has depth CV_64F"));
    EXPECT_TRUE(dst.empty());
}

TEST(Pipelines, RefusesGraphsPastTheLimits) {
    const auto refusal = [](int times, const std::function<Expr(const Expr&)>& step) {
        return [=] { return Pipeline(repeated(times, step)); };
    };
    EXPECT_THAT(refusal(1000000, [](const Expr& x) { return -x; }),
                refusedWith("more than 4096 nodes"));
    EXPECT_THAT(refusal(1000, crossMean), refusedWith("more than 4096 nodes"));
    EXPECT_THAT(refusal(5, [](const Expr& x) { return gaussian(x, 2000); }),
                refusedWith("the limit of reach is 32767"));
    EXPECT_THAT([] { return IN.at(INT_MIN, 0); }, refusedWith("use at most 32767"));
    EXPECT_THAT([] { return Expr::input(64); }, refusedWith("use 0 to 63"));
    EXPECT_THAT([] { return Pipeline(Expr::param("k", 1) + Expr::param("k", 2)); },
                refusedWith("'k' is both 1 and 2"));
    EXPECT_THAT(
        [&] { return refusal(4000, [](const Expr& x) { return -x; })().reach(CV_8UC(100)); },
        refusedWith("the limit of 65536 channels"));
    // Written out, this has 2^4000 terms.
    EXPECT_EQ(passesOf(refusal(4000, [](const Expr& x) { return x + x; })(), CV_8U), 1);
}

}  // namespace
}  // namespace cv::oclfilters::test
