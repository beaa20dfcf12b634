// Nodes that change or measure a size.

#include "support/driver.hpp"
#include "support/filters.hpp"
#include "support/pipelines.hpp"

namespace cv::oclfilters::test {
namespace {

using testing::HasSubstr;

class Sizes : public testing::Test {
protected:
    Mat result(const std::string& text, int ddepth = -1) const {
        return onCpu(formulaOf(text, ddepth), image_);
    }

    const Mat image_ = randomImage({61, 45}, CV_8UC3);
};

TEST_F(Sizes, NodesEqualTheirFunctions) {
    for (const int type : {CV_8UC3, CV_16UC1, CV_16SC2, CV_32FC1}) {
        const Mat image = randomImage({61, 45}, type);
        const auto expectEqual = [&](const Expr& node, const Filter& function) {
            // Such nodes keep their function's border.
            EXPECT_TRUE(sameBytes(onCpu(applying(Pipeline(node)), image, BORDER_WRAP),
                                  onCpu(function, image)))
                << Pipeline(node).describe(type);
        };
        const Expr in = Expr::input();
        for (const int method : {0, 1, 2, 3, 4, 5, 6, 256, 257, 258}) {
            expectEqual(resize(in, 20, 77, method), resizingTo({20, 77}, method));
            expectEqual(scale(in, 0.5, method), resizingTo({30, 22}, method));
        }
        expectEqual(pyrDown(in), halvingTo());
        expectEqual(pyrUp(in, resize(in, 121, 90)), doublingTo({121, 90}));
    }
}

TEST_F(Sizes, CropAndPadMovePixels) {
    const auto padded = [](const Mat& image, double value) {
        Mat larger;
        copyMakeBorder(image, larger, 2, 600, 700, 3, BORDER_CONSTANT | BORDER_ISOLATED,
                       Scalar::all(value));
        return larger;
    };
    const Mat part = image_(Rect(7, 9, 31, 20));
    const std::string text = "pad(crop(in, 7, 9, 31, 20), 700, 2, 3, 600, ";
    EXPECT_TRUE(sameBytes(onEveryBackend(formulaOf(text + "114)"), image_), padded(part, 114)));
    EXPECT_TRUE(sameBytes(onEveryBackend(formulaOf(text + "-0.5)", CV_32F), image_),
                          padded(converted(part, CV_32F), -0.5)));
    EXPECT_TRUE(sameBytes(result("pad(u8(crop(in, 7, 9, 31, 20)), 700, 2, 3, 600, 300)"),
                          padded(part, 255)));
}

TEST_F(Sizes, ComeFromWidthsHeightsAndParameters) {
    Pipeline fit = Pipeline::parse("param w = 20; resize(in, w, height(in) * w / width(in))");
    EXPECT_EQ(fit.outputSize(Size(61, 45)), Size(20, 15));
    fit.set("w", 2000);
    EXPECT_EQ(fit.outputSize(Size(40000, 30000)), Size(2000, 1500));
    // No float holds this width.
    EXPECT_EQ(Pipeline::parse("crop(in, 0, 0, width(in) - 2, 1)").outputSize(Size(16777219, 1)),
              Size(16777217, 1));
    EXPECT_EQ(
        Pipeline::parse(
            "resize(in, select(width(in) > 9, sqrt(u8(width(in))), 1), min(pow(2, 3), floor(9.5)))")
            .outputSize(Size(49, 1)),
        Size(7, 8));
    EXPECT_EQ(passesOf(Pipeline::parse("resizeLike(in, gaussian(pyrDown(in), 9))"), CV_8U), 1);
}

TEST_F(Sizes, InArithmeticBuildNothingForANewSize) {
    const Filter ramp = formulaOf("col / width(in) + height(pyrDown(in))", CV_32F);
    onDevice(ramp, Mat::zeros(4, 5, CV_8U));
    const Intercept<clBuildProgram_pfn> builds;
    const Mat_<float> values = onDevice(ramp, Mat::zeros(9, 7, CV_8U));
    EXPECT_EQ(values(8, 3), 3.0F / 7 + 5);
    EXPECT_EQ(builds.calls(), 0);
}

TEST_F(Sizes, AValueOfNoImageFitsAny) {
    const Mats both = resultsOf(
        Pipeline::parse("x = col + 1;  0 * pyrDown(in[0]) + x, x, gaussian(x, 1)"), {image_});
    EXPECT_EQ(both[0].size(), Size(31, 23));
    EXPECT_EQ(both[0].at<float>(22, 30), 31);
    EXPECT_EQ(both[1].size(), image_.size());
    EXPECT_EQ(both[2].size(), image_.size());
}

TEST_F(Sizes, OfInputsMayDiffer) {
    const Mat small = randomImage({9, 7}, CV_8UC3);
    const Pipeline less = Pipeline::parse("in2 - u8(resizeLike(in, in2))");
    EXPECT_TRUE(sameBytes(onBothBackends(less, {small, Mat(1, 1, CV_32F), image_}),
                          image_ - onCpu(resizingTo(image_.size(), INTER_LINEAR), small)));
}

TEST_F(Sizes, MakeARegionAWholeImage) {
    const Mat region = image_(Rect(5, 6, 30, 20));
    for (const char* text : {"gaussian(scale(in, 2), 3) + col", "blur(in, 5) + width(in) + row"}) {
        EXPECT_TRUE(
            sameBytes(onCpu(formulaOf(text), region), onCpu(formulaOf(text), region.clone())));
        EXPECT_EQ(Pipeline::parse(text).alignment(CV_8U), Size(1 << 28, 1 << 28));
    }
    EXPECT_EQ(Pipeline::parse("pyrDown(in)").reach(CV_8U), Size(1 << 28, 1 << 28));
}

TEST_F(Sizes, ThatAreConstantAreRefusedInTheText) {
    const std::vector<std::pair<std::string, std::string>> mistakes{
        {"scale(in, 0)", "column 1: scale: factor is 0; use a number above 0"},
        {"scale(in, 0 / 0)", "nan; use a number above 0"},
        {"1 + resize(in, 0.4, 5)", "column 5: resize: width is 0.4; use 1 to 268435456"},
        {"resize(in, 5, 1e12)", "height is 1e+12; use 1 to 268435456"},
        {"pad(in, -1, 0, 0, 0)", "left is -1; use 0 to"},
        {"resize(in, in, 5)", "width depends on pixels"},
        {"scale(in, 2, 3)",
         "column 14: expected a method, such as INTER_AREA, in scale(x, factor,"},
        {"scale(in, 2, INTER_AREA + 96)", "method is 99; use INTER_NEAREST"}};
    for (const auto& mistake : mistakes) {
        EXPECT_THAT([&] { Pipeline::parse(mistake.first); }, refusedWith(mistake.second));
    }
}

TEST_F(Sizes, ThatFollowFromTheImageAreRefusedBeforeAnyWork) {
    const std::vector<std::pair<std::string, std::string>> mistakes{
        {"in + scale(in, 0.5, INTER_AREA)",
         "column 4: in + scale(in, 0.5, INTER_AREA) combines 61x45 with 30x22"},
        {"scale(in, 0.01)", "scale: the new size is 0.61x0.45; it must be at least 1x1"},
        {"scale(in, 1e7)", "the limit is 268435456 rows"},
        {"param f = -1\nscale(in, f)", "line 2, column 1: scale: factor is -1"},
        {"crop(in, 60, 0, 2, 2)", "2x2 at (60, 0) runs past the 61x45 image"},
        {"pyrUp(in, in)", "like is 61x45; use 122x90"}};
    Mat dst;
    for (const auto& mistake : mistakes) {
        const Pipeline pipeline = Pipeline::parse(mistake.first);
        EXPECT_THAT([&] { pipeline.apply(image_, dst); }, refusedWith(mistake.second));
    }
    EXPECT_TRUE(dst.empty());
}

TEST_F(Sizes, LeaveTheirNamesFreeForValues) {
    EXPECT_TRUE(
        sameBytes(result("scale = 2; width = 3; INTER_AREA = 1; in * scale + width - INTER_AREA"),
                  result("in * 2 + 2")));
}

TEST(Operations, EachHasAnExampleThatRunsAndIsDescribedAsItIsWritten) {
    const Mat image = randomImage({61, 45}, CV_8UC3);
    for (const OperationInfo& operation : listOperations()) {
        const bool isElement = operation.group == "Elements for morphology";
        const Pipeline pipeline =
            Pipeline::parse(isElement ? "erode(in, " + operation.example + ")" : operation.example);
        EXPECT_EQ(onCpu(applying(pipeline), image).size(), pipeline.outputSize(image.size()))
            << operation.name;
    }
    for (const char* call :
         {"gaussian(in, 2.5)", "gaussian(in, 2, 3)", "gray(in, GRAY_BT709)", "sobel(in, 1, 0, 5)",
          "resize(in, 9, width(in), INTER_CUBIC_AA)", "pad(in, 1, 2, 3, 4, 5)"}) {
        EXPECT_THAT(Pipeline::parse(call).describe(CV_8UC3), HasSubstr(call));
    }
}

TEST(Errors, CarryTheirProblem) {
    const auto problemOf = [](const std::function<void()>& call) {
        try {
            call();
        } catch (const ArgumentError& error) {
            EXPECT_EQ(error.code, Error::StsBadArg);
            return int{error.problem};
        }
        return -1;
    };
    Mat image(99, 99, CV_8U);
    TileOptions options;
    options.budget = 1;
    EXPECT_EQ(problemOf([&] { medianBlur(image, image, 4, BORDER_DEFAULT); }),
              ArgumentError::BAD_VALUE);
    EXPECT_EQ(problemOf([] { Pipeline::parse("median(in, 4)"); }), ArgumentError::BAD_TEXT);
    EXPECT_EQ(problemOf([&] { applyTiled(Pipeline(), image, image, options); }),
              ArgumentError::BUDGET_TOO_SMALL);
}

}  // namespace
}  // namespace cv::oclfilters::test
