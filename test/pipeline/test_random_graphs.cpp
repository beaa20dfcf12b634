// Random formulas, whole and one node at a time.

#include "support/pipelines.hpp"
#include "support/reference.hpp"

namespace cv::oclfilters::test {
namespace {

using Operands = const std::vector<Expr>&;

struct Kind {
    int operands;
    std::function<Expr(Operands)> make;
    int depth = CV_32F;
    Point offset{};  ///< If it is set, the reference computes the node.
};

Kind offsetBy(Point offset) {
    return {1, [=](Operands x) { return x[0].at(offset.x, offset.y); }, CV_32F, offset};
}

/// The scales keep most values finite and distinct.
std::vector<Kind> kinds(RNG& rng) {
    const auto near = [&](int reach) {
        return Point(rng.uniform(-reach, reach + 1), rng.uniform(-reach, reach + 1));
    };
    const double number = rng.uniform(-3.0, 3.0);
    const double sigma = rng.uniform(0, 2) == 0 ? 0.7 : 7;
    const Mat kernel = randomImage({rng.uniform(1, 8), rng.uniform(1, 4)}, CV_32F) / 4000;
    return {
        offsetBy(near(1)),
        offsetBy(near(1)),
        offsetBy(near(2)),
        offsetBy(near(9)),
        offsetBy(near(40)),
        {2, [](Operands x) { return x[0] + x[1]; }},
        {2, [](Operands x) { return x[0] - x[1]; }},
        {2, [](Operands x) { return x[0] * x[1] / 512; }},
        {2, [](Operands x) { return 99 * x[0] / (abs(x[1]) + 1); }},
        {2, [](Operands x) { return min(x[0], -x[1]) + max(x[0], x[1]); }},
        {3, [](Operands x) { return select(x[0] > x[1], x[2], x[0]); }},
        {1, [=](Operands x) { return x[0] * Expr::param(format("%a", number), number) + 1; }},
        {1, [](Operands x) { return floor(x[0] / 3) + round(x[0] / 2); }},
        {1, [](Operands x) { return sqrt(abs(x[0])) + log(abs(x[0]) + 1); }},
        {1, [](Operands x) { return x[0] + Expr::col() - 2 * Expr::row(); }},
        {1, [](Operands x) { return x[0][0]; }},
        {2, [](Operands x) { return merge(x[0][0], 7, x[1][0]); }},
        {1, [](Operands x) { return u8(x[0]); }, CV_8U},
        {1, [](Operands x) { return u16(x[0]); }, CV_16U},
        // Directly under a rounding, gray is a different sum.
        {1, [](Operands x) { return -gray(x[0]); }},
        {1, [](Operands x) { return u8(gray(u8(x[0]))); }, CV_8U},
        {1, [=](Operands x) { return sharpen(x[0], number / 8); }},
        {1, [=](Operands x) { return convolve(x[0], kernel); }},
        {1, [=](Operands x) { return gaussian(x[0], sigma); }},
        {1, [](Operands x) { return -blur(x[0], 4, 3); }},
        {1, [](Operands x) { return sobel(x[0], 1, 0) / 4 + laplacian(x[0]) / 8; }},
        {1, [](Operands x) { return median(x[0], 3); }},
        {1, [](Operands x) { return morphology(x[0], MORPH_GRADIENT, noArray()); }},
        {1, [](Operands x) { return erode(x[0], Matx13f(1, 0, 0)); }},
        {1, [](Operands x) { return bilateral(x[0], 3, 500, 2); }},
    };
}

struct RandomGraph {
    std::vector<Mat> inputs;
    int border;
    int outputDepth;
    Pipeline whole;
    Mat nodeByNode;

    RandomGraph(int seed, Size size, int borderType) : border(borderType) {
        RNG rng(uint64{0x9e3779b97f4a7c15} * (seed + 1));
        const std::array depths{CV_8U, CV_16U, CV_16S, CV_32F};
        inputs = {randomImage(size, CV_MAKETYPE(depths[seed % 4], 3), seed),
                  randomImage(size, depths[seed / 4 % 4], seed)};
        outputDepth = seed % 3 == 0 ? depths[rng.uniform(0, 4)] : CV_32F;

        std::vector<Expr> nodes{Expr::input(0), Expr::input(1)};
        std::vector<Mat> values = inputs;
        const auto append = [&](const Kind& kind, const std::vector<int>& picks) {
            std::vector<Expr> operands;
            std::vector<Expr> alone;
            std::vector<Mat> images;
            for (const int pick : picks) {
                operands.push_back(nodes[pick]);
                alone.push_back(Expr::input(static_cast<int>(images.size())));
                images.push_back(values[pick]);
            }
            nodes.push_back(kind.make(operands));
            if (kind.offset != Point()) {
                values.push_back(
                    reference::shifted(converted(images[0], CV_32F), kind.offset, border));
            } else {
                Pipeline(kind.make(alone)).apply(images, values.emplace_back(), kind.depth, border);
            }
        };
        const auto last = [&] { return static_cast<int>(nodes.size()) - 1; };

        for (int count = rng.uniform(2, 14); count > 0; --count) {
            const std::vector<Kind> choices = kinds(rng);
            const Kind& kind = choices[rng.uniform(0, static_cast<int>(choices.size()))];
            // Each node reads the one before it, so that all of them count.
            std::vector<int> picks{last()};
            while (static_cast<int>(picks.size()) < kind.operands) {
                picks.push_back(rng.uniform(0, last() + 1));
            }
            append(kind, picks);
        }
        append({2, [](Operands x) { return x[0] + x[1] / 4; }, outputDepth},
               {last(), rng.uniform(0, last())});
        whole = Pipeline(nodes.back());
        nodeByNode = values.back();
    }
};

Rect regionOf(Size size, int seed) {
    RNG rng(seed + 1);
    const Point corner(rng.uniform(0, size.width), rng.uniform(0, size.height));
    return Rect(corner, Size(rng.uniform(1, size.width + 1), rng.uniform(1, size.height + 1))) &
           Rect(Point(), size);
}

TEST(RandomGraphs, FusedEqualsOneNodeAtATime) {
    const std::array<Size, 7> sizes{
        {{1, 1}, {3, 2}, {2, 19}, {40, 31}, {70, 5}, {600, 9}, {30, 1500}}};
    for (int seed = 0; seed < graphCount(700); ++seed) {
        const Size size = sizes[seed % sizes.size()];
        const RandomGraph graph(seed, size, BORDERS[seed % BORDERS.size()]);
        Mat result;
        graph.whole.apply(graph.inputs, result, graph.outputDepth, graph.border);
        ASSERT_TRUE(sameBytes(result, graph.nodeByNode)) << "seed " << seed;

        const Rect region = regionOf(size, seed);
        graph.whole.apply(std::vector{graph.inputs[0](region), graph.inputs[1](region)}, result,
                          graph.outputDepth, graph.border);
        ASSERT_TRUE(sameBytes(result, graph.nodeByNode(region)))
            << "seed " << seed << ", " << region;
    }
}

using RandomGraphOnTheDevice = testing::TestWithParam<int>;

TEST_P(RandomGraphOnTheDevice, EqualsOneNodeAtATime) {
    const int seed = GetParam();
    // Odd widths are all unaligned, so they share their programs.
    for (const Size size : {Size(1, 1), Size(3, 7), Size(531, 67)}) {
        for (const int border : BORDERS) {
            SCOPED_TRACE(format("border %d", border));
            const RandomGraph graph(seed, size, border);
            const Rect region = seed % 2 == 0 ? Rect(Point(), size) : regionOf(size, seed + border);
            EXPECT_TRUE(sameBytes(
                onBothBackends(graph.whole, graph.inputs, graph.outputDepth, border, region),
                graph.nodeByNode(region)));
        }
    }
}

INSTANTIATE_TEST_SUITE_P(, RandomGraphOnTheDevice, testing::Range(0, graphCount(8)));

}  // namespace
}  // namespace cv::oclfilters::test
