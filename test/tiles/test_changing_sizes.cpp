// Changes of size and several results, in tiles and streamed.

#include "support/driver.hpp"
#include "support/pipelines.hpp"

namespace cv::oclfilters::test {
namespace {

/// A chain of nodes over two inputs of different sizes, with up to three of them as results.
struct RandomGraph {
    Mats inputs;
    Pipeline whole;
    Mats nodeByNode;

    RandomGraph(int seed, int border) {
        RNG rng(uint64{0x9e3779b97f4a7c15} * (seed + 1));
        const std::array depths{CV_8U, CV_32F, CV_16U, CV_16S};
        inputs = {randomImage({rng.uniform(1, 400), rng.uniform(1, 300)},
                              CV_MAKETYPE(depths[seed % 4], 3), seed),
                  randomImage({rng.uniform(1, 60), rng.uniform(1, 500)}, CV_8UC1, seed)};
        std::vector<Expr> nodes{Expr::input(1), Expr::input(0)};
        Mats values{inputs[1], inputs[0]};
        for (int count = rng.uniform(2, 7); count > 0; --count) {
            const int other = rng.uniform(0, static_cast<int>(nodes.size()));
            const auto step = randomStep(rng, values.back().size());
            nodes.push_back(step(nodes.back(), nodes[other]));
            const Pipeline alone(std::vector{step(Expr::input(0), Expr::input(1))});
            values.push_back(
                resultsOf(alone, {values.back(), values[other]}, BACKEND_CPU, border).front());
        }
        std::vector<Expr> results{nodes.back()};
        nodeByNode = {values.back()};
        for (int count = seed % 3; count > 0; --count) {
            const int pick = rng.uniform(0, static_cast<int>(nodes.size()));
            results.push_back(nodes[pick]);
            nodeByNode.push_back(values[pick]);
        }
        whole = Pipeline(results);
    }

    using Step = std::function<Expr(const Expr& last, const Expr& other)>;

    static Step randomStep(RNG& rng, Size size) {
        const std::array<int, 10> methods{0, 1, 2, 3, 4, 5, 6, 256, 257, 258};
        const int method = methods[rng.uniform(0, 10)];
        const auto side = [&] { return cvRound(std::pow(500, rng.uniform(0.0, 1.0))); };
        const Size to{side(), side()};
        const Size padding{to.width / 2, to.height};
        const Point corner{rng.uniform(0, size.width), rng.uniform(0, size.height)};
        const Size part{rng.uniform(0, size.width - corner.x) + 1,
                        rng.uniform(0, size.height - corner.y) + 1};
        const std::vector<Step> steps{
            [=](auto& x, auto&) { return resize(x, to.width, to.height, method); },
            [=](auto& x, auto&) {
                return u8(resize(u8(x + 1), size.width + to.width, size.height + 9, method));
            },
            [=](auto& x, auto& y) { return x - resizeLike(y, x, method); },
            [=](auto& x, auto& y) { return resizeLike(x, y, method) + y + Expr::row(); },
            [](auto& x, auto&) { return pyrDown(x); },
            [](auto& x, auto&) { return x - pyrUp(pyrDown(x), x); },
            [=](auto& x, auto&) { return crop(x, corner.x, corner.y, part.width, part.height); },
            [=](auto& x, auto&) { return pad(x, padding.width, padding.height, 3, 40, 7); },
            [](auto& x, auto&) { return x.at(3, -2) + Expr::col() / x.width(); },
            [](auto& x, auto&) { return x - gaussian(x, 7); },
            [](auto& x, auto&) { return median(x, 3); }};
        return steps[rng.uniform(0, static_cast<int>(steps.size()))];
    }
};

/// Runs it with about the least budget that it takes, which makes the most tiles.
void withTightBudget(TileOptions options, const std::function<void(const TileOptions&)>& job) {
    for (options.budget = 64 << 10;; options.budget += options.budget / 2) {
        try {
            return job(options);
        } catch (const ArgumentError& error) {
            ASSERT_EQ(error.problem, ArgumentError::BUDGET_TOO_SMALL) << error.what();
        }
    }
}

/// Returns how many tiles there were.
int64_t expectTheSameEveryWay(int seed, int border, int backend) {
    SCOPED_TRACE(format("seed %d, border %d", seed, border));
    const RandomGraph graph(seed, border);
    EXPECT_TRUE(sameBytes(resultsOf(graph.whole, graph.inputs, backend, border), graph.nodeByNode));
    TileReport report;
    const TileOptions options{-1, border, 0, backend, {}, {}};
    if (border != BORDER_WRAP) {
        withTightBudget(options, [&](const TileOptions& tight) {
            EXPECT_TRUE(
                sameBytes(streamedResultsOf(graph.whole, graph.inputs, tight), graph.nodeByNode))
                << "streamed";
        });
    }
    withTightBudget(options, [&](const TileOptions& tight) {
        Mats results;
        report = applyTiled(graph.whole, graph.inputs, results, tight);
        EXPECT_TRUE(sameBytes(results, graph.nodeByNode)) << "in tiles";
    });
    return backend == BACKEND_CPU ? report.cpuTiles : report.deviceTiles.at(0);
}

TEST(RandomSizes, GiveTheSameBytesWholeInTilesAndStreamed) {
    int64_t tiles = 0;
    for (int seed = 0; seed < graphCount(300) && !HasFailure(); ++seed) {
        tiles += expectTheSameEveryWay(seed, BORDERS[seed % BORDERS.size()], BACKEND_CPU);
    }
    EXPECT_GT(tiles, 10 * graphCount(300));
}

using RandomSizesOnTheDevice = testing::TestWithParam<int>;
using RandomSizesOnAPlainDevice = testing::TestWithParam<int>;

TEST_P(RandomSizesOnTheDevice, GiveTheSameBytesWholeInTilesAndStreamed) {
    EXPECT_GT(expectTheSameEveryWay(GetParam(), BORDERS[(GetParam() + 3) % BORDERS.size()],
                                    backendOfUMats()),
              0);
}

TEST_P(RandomSizesOnAPlainDevice, GiveTheSameBytesWholeInTilesAndStreamed) {
    const PlainDevice plain;
    EXPECT_GT(expectTheSameEveryWay(1000 + GetParam(), BORDERS[GetParam() % BORDERS.size()],
                                    BACKEND_OPENCL),
              0);
}

INSTANTIATE_TEST_SUITE_P(, RandomSizesOnTheDevice, testing::Range(0, graphCount(3)));
INSTANTIATE_TEST_SUITE_P(, RandomSizesOnAPlainDevice, testing::Range(0, graphCount(2)));

/// The large image has 1.2 GB.
class HugeStreams : public testing::Test {
protected:
    static constexpr size_t BUDGET = 24 << 20;

    /// The source's rows are all `LEVEL`, and so must the result's be.
    static void expectWithinBudget(Size from, Size to) {
        constexpr int LEVEL = 77;
        const Pipeline pipeline(resize(Expr::input(), to.width, to.height, INTER_LINEAR_AA));
        releaseScratch();
        const MemoryMeter meter;
        std::map<const void*, size_t> strips;
        int written = 0;
        const auto source = [&](int, Mat& rows) {
            strips[rows.u] = rows.u->size;
            rows = LEVEL;
        };
        const auto sink = [&](int, const Mat& rows) {
            strips[rows.u] = rows.u->size;
            written += rows.rows;
            EXPECT_EQ(countNonZero(rows.row(0) != LEVEL), 0);
        };
        TileOptions options;
        options.budget = BUDGET;
        EXPECT_EQ(applyToRows(pipeline, from, CV_8UC1, source, sink, options).cpuTiles, 0);
        EXPECT_EQ(written, to.height);
        size_t onHost = meter.pinned().peak;
        for (const auto& strip : strips) {
            onHost += strip.second;
        }
        EXPECT_LE(onHost, BUDGET);
        EXPECT_LE(meter.onDevice().peak, BUDGET);
    }
};

TEST_F(HugeStreams, AreReducedWithinTheBudget) {
    expectWithinBudget({40000, 30000}, {2000, 1500});
}

TEST_F(HugeStreams, AreEnlargedWithinTheBudget) {
    // One source pixel here spans thousands of rows.
    expectWithinBudget({4, 3}, {40000, 30000});
}

TEST(ChangingSizes, AreRefusedAtTheStartIfOnePixelNeedsTooMuch) {
    const auto never = [](int, const Mat&) { FAIL(); };
    EXPECT_THAT(
        [&] {
            applyToRows(Pipeline::parse("resize(in, 1, 1, INTER_AREA)"), {40000, 30000}, CV_8UC3,
                        never, never);
        },
        refusedWith("the smallest strip of this pipeline reads 40000x30000 pixels and needs"));
}

}  // namespace
}  // namespace cv::oclfilters::test
