// The jobs of docs/jobs.md, against the imgproc calls that the benchmarks time beside them.
// test_pinned_bytes.cpp runs them on the device and in tiles.

#include "../../perf/stock_jobs.hpp"
#include "../../samples/jobs.hpp"
#include "../../samples/scenes.hpp"
#include "support/pipelines.hpp"

namespace cv::oclfilters::test {
namespace {

/// The limits are on each result's mean difference. imgproc rounds between its calls, and that
/// moves a few pixels across a threshold.
template <class Stock>
void expectNear(const char* job, const Mats& inputs, const std::vector<double>& limits) {
    const Mats ours = resultsOf(Pipeline::parse(job), inputs);
    ASSERT_EQ(ours.size(), limits.size());
    Mats theirs(ours.size());
    Stock()(inputs, theirs);
    for (size_t i = 0; i < ours.size(); ++i) {
        ASSERT_EQ(ours[i].type(), theirs[i].type()) << "result " << i;
        const double samples = Size2d(ours[i].size()).area() * ours[i].channels();
        EXPECT_LT(norm(ours[i], theirs[i], NORM_L1) / samples, limits[i]) << "result " << i;
        EXPECT_GT(norm(ours[i], NORM_L1) / samples, 5 * limits[i]) << "result " << i;
    }
}

TEST(WholeJobs, Scanner) {
    expectNear<perf::stock::Scanner<Mat>>(jobs::SCANNER, scenes::page({1280, 720}), {1});
}

TEST(WholeJobs, Video) {
    // imgproc has only BT.601.
    std::string job = jobs::VIDEO;
    job.replace(job.find("709"), 3, "601");
    expectNear<perf::stock::Video<Mat>>(job.c_str(), scenes::frame({1920, 1080}),
                                        {0.002, 0.002, 0.002, 0.5, 0.1, 0.05});
}

TEST(WholeJobs, Editor) {
    expectNear<perf::stock::Editor<Mat>>(jobs::EDITOR, scenes::photo({2048, 256}), {3, 0.1});
}

TEST(WholeJobs, Microscopy) {
    expectNear<perf::stock::Microscopy<Mat>>(jobs::MICROSCOPY, scenes::slide({400, 300}),
                                             {0.2, 0.2});
}

}  // namespace
}  // namespace cv::oclfilters::test
