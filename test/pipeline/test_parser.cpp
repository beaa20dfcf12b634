#include "support/pipelines.hpp"

namespace cv::oclfilters::test {
namespace {

const Expr IN = Expr::input();

std::string programOf(const std::string& text) {
    return Pipeline::parse(text).describe(CV_8UC3);
}

float valueOf(const std::string& text) {
    return onCpu(formulaOf(text), Mat(1, 1, CV_32F, Scalar(10))).at<float>(0);
}

std::string times(int count, const std::string& text) {
    std::string all;
    for (int i = 0; i < count; ++i) {
        all += text;
    }
    return all;
}

TEST(Parser, BuildsWhatCppBuilds) {
    const Expr g = gray(IN);
    const Expr amount = Expr::param("amount", 1.5);
    const std::vector<std::pair<std::string, Expr>> pairs{
        {"g = gray(in);  2 * g - (g.at(-1, 0) + g.at(0, 1)) / 4",
         2 * g - (g.at(-1, 0) + g.at(0, 1)) / 4},
        {"param amount = 1.5;  in + amount * (in - gaussian(in, 3))",
         IN + amount * (IN - gaussian(IN, 3))},
        {"convolve(in1, [[1/9, 2], [-3, 4e0]])", convolve(Expr::input(1), {{1.0 / 9, 2}, {-3, 4}})},
        {"k = [[1, 2, 1]]; convolve(in, k)", convolve(IN, Matx13f(1, 2, 1))},
        {"gray(sharpen(in, .5), GRAY_BT709, ORDER_RGB)",
         gray(sharpen(IN, 0.5), GRAY_BT709, ORDER_RGB)},
        {"s = 3; gaussian(in, s * sqrt(2), s)", gaussian(IN, 3 * std::sqrt(2), 3)},
        {"merge(-in[2], col >= row, u16(exp(in[0])))",
         merge(-IN[2], Expr::col() >= Expr::row(), u16(exp(IN[0])))}};
    for (const auto& [text, expr] : pairs) {
        EXPECT_EQ(programOf(text), Pipeline(expr).describe(CV_8UC3));
    }
}

TEST(Parser, FollowsTheUsualPrecedence) {
    EXPECT_EQ(valueOf("in - 4 - 3"), 3);
    EXPECT_EQ(valueOf("in / 5 / 2"), 1);
    EXPECT_EQ(valueOf("1 + in * -2"), -19);
    EXPECT_EQ(valueOf("- -in.at(0, 0)[0]"), 10);
    EXPECT_EQ(valueOf("in + 1 > 2 * 5"), 1);
    EXPECT_EQ(valueOf("x = in; x = x * x; gray = x + 1; gray(gray)"), 101);
    EXPECT_EQ(valueOf("x = in\n(x + 2) / 4"), 3);
    EXPECT_EQ(valueOf("x = in\n  - 4\nx"), 6);
}

TEST(Parser, ReadsTextAsPeopleSaveAndPasteIt) {
    const std::string clean = programOf("g = gray(in); 2 * g - g.at(-1, 0)");
    for (const char* text :
         {"\ufeffg = gray(in)\r\n2 * g - g.at(-1, 0)\r\n", "g = gray(in);\r2*g-g.at(-1,0);",
          "# caf\u00e9\n\n\tg = gray (in) // light\n;;\n 2. * g - g . at(-1, +0,)  # done",
          "g\u00a0= gray(in); 2 \u00d7 g \u2212 g.at(\u20131, 0)"}) {
        EXPECT_EQ(programOf(text), clean) << text;
    }
}

TEST(Parser, SaysWhereAndWhatItExpected) {
    const std::vector<std::pair<std::string, std::string>> mistakes{
        {"", "line 1, column 1: expected a formula for the result, but found the end of the text"},
        {"x = in;", "line 1, column 8: expected a formula for the result"},
        {"in +\r\n  * 2", "line 2, column 3: expected a number, a name or '(', but found '*'"},
        {"\ufeff2 \u00d7 (in", "line 1, column 8: expected ')'"},
        {"gausian(in, 2)",
         "column 1: expected a known function, but found 'gausian'; the nearest is 'gaussian'"},
        {"GaussianBlur(in, 2)", "the nearest is 'gaussian'"},
        {"edges = in; 2 * egdes",
         "column 17: expected a known name, but found 'egdes'; the nearest is 'edges'"},
        {"IN", "the nearest is 'in'"},
        {"gray", "expected the arguments of gray(x,"},
        {"gaussian(in)", "expected gaussian(x, sigma, sigmaY = sigma), but found 1 argument"},
        {"gaussian(in, in)", "column 14: expected a number for the sigma of gaussian("},
        {"param s = 2; in.at(s, 0)", "expected a constant number, but found a parameter or a size"},
        {"1 + gaussian(in, -2)", "column 5: gaussian: sigmaX is -2"},
        {"in.at(0.5, 0)", "column 7: expected a whole number up to 1e9, but found 0.5"},
        {"in.at(0 / 0, 0)", "expected a whole number"},
        {"in(1, 0)", "'in' is no function; write .at(dx, dy)"},
        {"g = gray(in)\n-g", "line 2 starts with a sign"},
        {"g = gray(in)\n-in", "line 2 starts with a sign"},
        {"erode(in, disc(0))", "column 16: expected a side from 1 to 1001, but found 0"},
        {"1 + median(in, 4)", "column 5: median: ksize is 4"},
        {"in.x", "expected 'at'"},
        {"in[-1]", "the channel is -1"},
        {"convolve(in, [[1, 2], [3]])", "column 14: matrix: a row has 1 numbers; each must have 2"},
        {"convolve(in, [[]])", "kernel is empty"},
        {"convolve(in, 3)", "expected a matrix"},
        {"[[1]] + in", "expected an image or a number, but found a matrix"},
        {"2 in", "column 3: expected an operator or the end of the text, but found 'in'"},
        {"in * 0,5", "column 7: expected an operator"},
        {"x = 2 y = 3; x", "column 7: expected an operator or ';'"},
        {"in; in", "expected nothing after the result"},
        {std::string("i\0n", 3),
         "column 2: expected a name, a number or an operator, but found byte 0x00"},
        {"0 < in < 9", "comparisons do not chain"},
        {"in = 2; in", "expected a name of your own"},
        {"param k = 1; param k = 2; k", "'k' is taken"},
        {"1e39", "expected a number that a float can hold"}};
    for (const auto& mistake : mistakes) {
        EXPECT_THAT([&] { Pipeline::parse(mistake.first); }, refusedWith(mistake.second))
            << mistake.first;
    }
}

TEST(Parser, ReadsAPartOfALargerFormula) {
    const Expr first = Expr::parse("param k = 2; in * k");
    Pipeline both(Expr::parse("param k = 3; merge(in + k, gain)",
                              {{"in", first}, {"gain", Expr::param("gain", 1)}}));
    both.set("gain", 7);
    EXPECT_EQ(both.outputType(CV_8UC1), CV_8UC2);
    EXPECT_EQ(both.outputType(CV_8UC3, CV_32F), CV_32FC4);
    Mat result;
    both.apply(Mat(1, 1, CV_8U, Scalar(10)), result);
    EXPECT_EQ(result.at<Vec2b>(0), Vec2b(23, 7));
    EXPECT_THAT([] { Expr::parse("gian", {{"gain", 1}}); }, refusedWith("the nearest is 'gain'"));
}

TEST(Parser, RefusesTextPastTheLimits) {
    std::string parameters;
    for (int i = 0; i <= 64; ++i) {
        parameters += format("param p%d = 1;", i);
    }
    const std::vector<std::pair<std::string, std::string>> excesses{
        {times(300000, " ") + "in", "the limit is 262144"},
        {times(100000, "("), "the limit of nesting is 100"},
        {times(50000, "[["), "the limit of nesting is 100"},
        {"in" + times(50000, "+in"), "more than 4096 nodes"},
        {"in" + times(50000, "[0]"), "more than 4096 nodes"},
        {"in" + times(2, ".at(20000, 0)"), "column 16: in.at(20000, 0).at(20000, 0) reads"},
        {"k = [[" + times(30000, "1,") + "]];" + times(5000, "x = convolve(in, k);") + "x",
         "the limit is 4194304 matrix elements"},
        {times(5000, "x = erode(in, 1001);") + "x", "the limit is 4194304 matrix elements"},
        {times(5000, "x = disc(1001);") + "in", "the limit is 4194304 matrix elements"},
        {parameters + "in", "the limit is 64 parameters"}};
    for (const auto& excess : excesses) {
        EXPECT_THAT([&] { Pipeline::parse(excess.first); }, refusedWith(excess.second));
    }
    EXPECT_EQ(valueOf(times(100, "(") + "in" + times(100, ")")), 10);
    EXPECT_EQ(valueOf(times(100001, "-") + "in"), -10);
}

}  // namespace
}  // namespace cv::oclfilters::test
