// Functions, loops, logic and named arguments, against the same formula written out.

#include "support/pipelines.hpp"

namespace cv::oclfilters::test {
namespace {

using Pairs = std::vector<std::pair<std::string, std::string>>;

void expectSameResults(const Pairs& pairs) {
    const Mat image = randomImage({23, 14}, CV_8UC3);
    for (const auto& [text, writtenOut] : pairs) {
        EXPECT_TRUE(sameBytes(onCpu(formulaOf(text, CV_32F), image),
                              onCpu(formulaOf(writtenOut, CV_32F), image)))
            << text;
    }
}

void expectRefusals(const Pairs& mistakes) {
    for (const auto& mistake : mistakes) {
        EXPECT_THAT([&] { Pipeline::parse(mistake.first); }, refusedWith(mistake.second))
            << mistake.first.substr(0, 80);
    }
}

TEST(Language, CallsFunctions) {
    expectSameResults({{"twice(x) = 2 * x;  twice(twice(in) + 1)", "2 * (2 * in + 1)"},
                       {"less(a, b) = a - b;  less(b = in, a = 7)", "7 - in"},
                       {"soft(x, s) = gaussian(x, s);  soft(in, 1) - soft(in, 2)",
                        "gaussian(in, 1) - gaussian(in, 2)"},
                       {"by(k) = convolve(in, k);  by([1, 2, 4])", "convolve(in, [[1, 2, 4]])"},
                       {"k = 2;  f(x) = k * x;  k = 3;  f(in) + k", "2 * in + 3"},
                       {"x = 5;  f(x) = x + 1;  f(in) * x", "(in + 1) * 5"},
                       {"gray(x) = gray(x) + 1;  gray(in)", "gray(in) + 1"}});
}

TEST(Language, WritesOutLoops) {
    expectSameResults(
        {{"sum(i = -1..1, in.at(i, 0) * i)", "-in.at(-1, 0) + in * 0 + in.at(1, 0)"},
         {"max(i = -1..1, j = -2..2, in.at(i, j))", "dilate(in, rect(3, 5))"},
         {"min(i = 0..1, j = 0..i, in.at(i, j))", "min(in, in.at(1, 0), in.at(1, 1))"},
         {"merge(c = 0..2, in[2 - c])", "merge(in[2], in[1], in[0])"},
         {"r = 2;  sum(i = -r..r, sum(j = -r..r, in.at(i, j)))", "boxSum(in, 5)"},
         {"i = 9;  sum(i = 1..2, gaussian(in, i)) + i", "gaussian(in, 1) + gaussian(in, 2) + 9"}});
}

TEST(Language, RanksTheOperators) {
    expectSameResults({{"in > 9 and in < 99 or not in < 200", "(in > 9) * (in < 99) + (in >= 200)"},
                       {"in and 7", "in != 0"},
                       {"-in ^ 2", "-pow(in, 2)"},
                       {"2 ^ 3 ^ -in[0]", "pow(2, pow(3, -in[0]))"},
                       {"1 + 2 * in % 7", "1 + (2 * in - 7 * floor(2 * in / 7))"},
                       {"mix(in, 9, 0.25)", "in + 0.25 * (9 - in)"},
                       {"in * pi", "in * 3.14159265358979"}});
}

TEST(Language, TakesArgumentsByName) {
    expectSameResults({{"gray(in, order = ORDER_RGB)", "gray(in, GRAY_BT601, ORDER_RGB)"},
                       {"gaussian(sigmaY = 1, sigma = 2, x = in)", "gaussian(in, 2, 1)"},
                       {"in.at(dy = 1, dx = 2)", "in.at(2, 1)"}});
}

TEST(Language, FoldsConstants) {
    expectSameResults({{"s = 1.2;  blur(in, 2 * round(3 * s) + 1)", "blur(in, 9)"},
                       {"gaussian(in, 10 * (1 % 0.1))", "gaussian(in, 10 * (1 - 9 * 0.1))"},
                       {"blur(in, ceil(2.1)) + ceil(in / 2)", "blur(in, 3) + floor((in + 1) / 2)"},
                       {"in.at(max(1, 2), 7 % 4)[abs(-1)]", "in.at(2, 3)[1]"},
                       {"gaussian(in, select(1 < 2, 2 ^ 2, 9))", "gaussian(in, 4)"}});
}

TEST(Language, LeavesTheNewWordsFreeAsNames) {
    expectSameResults({{"pi = 3;  sum = 2;  mix = in;  pi * sum * mix", "6 * in"},
                       {"x = in\nand = 2\nor = 3\nnot = 4\nand * or * not - x", "24 - in"},
                       {"or = in * 2\nor + 1", "in * 2 + 1"},
                       {"param and = 3\nand * in", "3 * in"},
                       {"not = in;  not - 1", "in - 1"}});
}

TEST(Language, SaysWhatIsWrong) {
    expectRefusals(
        {{"f(x) = f(x - 1);  f(in)", "column 8: expected a function from an earlier statement"},
         {"f(x) = g(x);  g(x) = f(x);  g(in)", "a function cannot call itself or a later one"},
         {"f(a, a) = a;  f(1, 2)", "column 6: expected a new name for each argument"},
         {"f(in) = 1;  f(2)", "expected a name of your own"},
         {"f(a, b) = a;  f(in)", "expected f(a, b), but found 1 argument"},
         {"f(a) = a;  f(in) + a", "expected a known name, but found 'a'"},
         {"sum(1..3, in)", "expected a counter before the range"},
         {"sum(i = 3..1, in)", "expected a range that counts up, but found 3..1"},
         {"sum(i = 0..1.5, in)", "expected a whole number"},
         {"param n = 2;  sum(i = 0..n, in)", "expected a constant number, but found a parameter"},
         {"abs(i = 0..1, in)", "expected a range only in sum, min, max or merge"},
         {"gaussian(in, sigam = 2)", "the nearest is 'sigma'"},
         {"gaussian(in, 2, sigma = 2)", "expected each argument once"},
         {"gaussian(sigma = 2, in)", "expected a name for this argument too"},
         {"gaussian(in, sigmaY = 2)", "but found no 'sigma'"},
         {"convolve(in, max([1, 2, 1], 0))", "expected an image or a number, but found a matrix"},
         {"in ** 2", "use ^ for a power"}});
}

TEST(Language, RefusesAnOptionInThePlaceOfANumber) {
    expectRefusals({{"threshold(in, 128, THRESH_BINARY_INV)", "expected the maxval of threshold("},
                    {"resize(in, 64, INTER_AREA)", "expected the height of resize("}});
    expectSameResults(
        {{"scale(in, 0.4, select(1, INTER_AREA, INTER_CUBIC))", "scale(in, 0.4, INTER_AREA)"},
         {"blur(in, MORPH_CLOSE)", "blur(in, 3)"},
         {"INTER_AREA = 5;  blur(in, INTER_AREA)", "blur(in, 5)"}});
}

TEST(Language, AnswersHabitsFromOtherLanguages) {
    expectRefusals({{"in / max(in)", "minOf, maxOf and meanOf measure a whole image"},
                    {"src * 2", "the input is called 'in'"},
                    {"col / in.cols", "use width(in)"},
                    {"if(in > 9, 1, 0)", "use select("},
                    {"in * [1, 1, 2]", "merge(1, 1, 2)"},
                    {"cvtColor(in, cv::COLOR_BGR2HSV)", "without cv::"},
                    {"in[0] = 0;  in", "only a name or a function"}});
}

TEST(Language, RefusesWhatWouldGrowPastTheLimits) {
    const auto doubling = [](int count, const char* body) {
        std::string text = "f(x) = x;";
        for (int i = 0; i < count; ++i) {
            text += format("f(x) = %s;", body);
        }
        return text + "f(1)";
    };
    expectRefusals({{"sum(i = 0..1e9, in)", "the limit is 262144 terms"},
                    {"sum(i = 0..999, j = 0..999, k = 0..999, 1)", "the limit is 262144 terms"},
                    {doubling(60, "f(x) + f(x)"), "the limit is 262144 terms"},
                    {doubling(5000, "f(x)"), "the limit of nesting is 100"},
                    {"sum(i = 0..9999, in * i)", "more than 4096 nodes"},
                    {"sum(i = 0..99, erode(in, 1001))", "the limit is 4194304 matrix elements"}});
}

TEST(Language, SharesAValueThatACallPassesOn) {
    const std::string name(100000, 'p');
    EXPECT_THAT(
        [&] {
            Pipeline::parse("param " + name + " = 1;  sum(i = 1..60000, sum(" + name + ", 1))");
        },
        refusedWith("more than 4096 nodes"));
}

TEST(Language, SuggestsOnlyANearName) {
    EXPECT_THAT([] { Pipeline::parse("banana(in)"); },
                testing::ThrowsMessage<Exception>(testing::Not(testing::HasSubstr("nearest"))));
}

TEST(Language, TakesANumberForASquareInCppToo) {
    const Expr in = Expr::input();
    const Mat image = randomImage({23, 14}, CV_8UC1);
    for (const auto& [expr, text] :
         {std::pair(erode(in, 5), "erode(in, rect(5))"),
          {dilate(in, 3, 2), "dilate(in, rect(5))"},
          {morphology(in, MORPH_OPEN, 4.0), "morphology(in, MORPH_OPEN, rect(4))"}}) {
        EXPECT_TRUE(
            sameBytes(onCpu(applying(Pipeline(expr)), image), onCpu(formulaOf(text), image)))
            << text;
    }
}

}  // namespace
}  // namespace cv::oclfilters::test
