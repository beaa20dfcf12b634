// applyTiled and applyToRows.

#include <numeric>
#include <thread>

#include "support/driver.hpp"
#include "support/pipelines.hpp"

namespace cv::oclfilters::test {
namespace {

using testing::Each;
using testing::Gt;

constexpr size_t SMALL_BUDGET = 2 << 20;

class Tiles : public testing::Test {
protected:
    Tiles() { options_.budget = SMALL_BUDGET; }

    Mat tiled(const Pipeline& pipeline, const Mat& image) {
        Mat result;
        report_ = applyTiled(pipeline, image, result, options_);
        return result;
    }

    /// Fails the test unless each row is read once and written once, in order, on this thread.
    Mat streamed(const Pipeline& pipeline, const Mat& image) {
        Mat result;
        int read = 0;
        const auto caller = std::this_thread::get_id();
        const auto source = [&](int top, Mat& rows) {
            EXPECT_EQ(std::tuple(top, std::this_thread::get_id()), std::tuple(read, caller));
            read += rows.rows;
            image.rowRange(top, read).copyTo(rows);
            lead_ = std::max(lead_, read - result.rows);
        };
        const auto sink = [&](int top, const Mat& rows) {
            EXPECT_EQ(std::tuple(top, std::this_thread::get_id()), std::tuple(result.rows, caller));
            result.push_back(rows);
        };
        report_ = applyToRows(pipeline, image.size(), image.type(), source, sink, options_);
        return result;
    }

    [[nodiscard]] Mat whole(const Pipeline& pipeline, const Mat& image) const {
        return onCpu(applying(pipeline, options_.ddepth), image, options_.borderType);
    }

    [[nodiscard]] int64_t tilesOn(int backend) const {
        return backend == BACKEND_CPU ? report_.cpuTiles
                                      : std::accumulate(report_.deviceTiles.begin(),
                                                        report_.deviceTiles.end(), int64_t{0});
    }

    void expectManyOnTheDevice() const {
        EXPECT_GT(tilesOn(backendOfUMats()), 3);
        EXPECT_EQ(std::min(tilesOn(BACKEND_CPU), tilesOn(BACKEND_OPENCL)), 0);
        EXPECT_EQ(lastRun().backend, backendOfUMats());
    }

    const Pipeline blur_ = Pipeline::parse("gaussian(in, 10)");
    const Mat image_ = randomImage({700, 901}, CV_8UC3);
    TileOptions options_;
    TileReport report_;
    int lead_ = 0;  ///< The most rows that were read and not yet written.
};

TEST_F(Tiles, GiveTheWholeImagesBytes) {
    const Pipeline chain =
        Pipeline::parse("x = in - gaussian(in.at(1, 0), 10); col / 9 + row / 7 + x.at(0, -2)");
    for (const int border : BORDERS) {
        SCOPED_TRACE(format("border %d", border));
        options_.borderType = border;
        for (const int backend : {int{BACKEND_CPU}, backendOfUMats()}) {
            options_.backend = backend;
            EXPECT_TRUE(sameBytes(tiled(chain, image_), whole(chain, image_)));
            EXPECT_GT(tilesOn(backend), 3);
            const Mat region = image_(Rect(0, 400, 500, 480));
            EXPECT_TRUE(sameBytes(tiled(chain, region), whole(chain, region)));
            if (border != BORDER_WRAP) {
                EXPECT_TRUE(sameBytes(streamed(blur_, image_), whole(blur_, image_)));
            }
        }
    }
}

TEST_F(Tiles, TakeTinyImages) {
    for (const Size size : {Size(1, 1), Size(3, 70), Size(70, 2)}) {
        const Mat image = randomImage(size, CV_8UC3);
        EXPECT_TRUE(sameBytes(tiled(blur_, image), whole(blur_, image)));
        EXPECT_TRUE(sameBytes(streamed(blur_, image), whole(blur_, image)));
    }
}

TEST_F(Tiles, TakeSeveralInputsAndAnotherDepth) {
    const Pipeline masked = Pipeline::parse("in * in1.at(0, 40)");
    const std::vector images{image_, randomImage(image_.size(), CV_32F)};
    Mat expected;
    masked.apply(images, expected, CV_16S);
    options_.ddepth = CV_16S;
    Mat result;
    report_ = applyTiled(masked, images, result, options_);
    expectManyOnTheDevice();
    EXPECT_TRUE(sameBytes(result, expected));

    result = Mat();
    const auto sourceOf = [&](int i) -> RowSource {
        return [&, i](int top, Mat& rows) { rows = images[i].rowRange(top, top + rows.rows); };
    };
    applyToRows(
        masked, image_.size(), {CV_8UC3, CV_32FC1}, {sourceOf(0), sourceOf(1)},
        [&](int, const Mat& rows) { result.push_back(rows); }, options_);
    EXPECT_TRUE(sameBytes(result, expected));
}

TEST_F(Tiles, StayWithinTheBudget) {
    options_.budget = 2 * SMALL_BUDGET;
    const Mat gray = image_.reshape(1);
    for (const char* text :
         {"gaussian(in, 10)", "gaussian(in, 30) - in.at(150, 0)", "median(u16(in * 9), 7)",
          "morphology(in, MORPH_TOPHAT, disc(21))", "blur(in, 151) + laplacian(in, 7)"}) {
        SCOPED_TRACE(text);
        const Pipeline pipeline = Pipeline::parse(text);
        const Mat expected = whole(pipeline, gray);
        releaseScratch();
        const MemoryMeter meter;
        EXPECT_TRUE(sameBytes(tiled(pipeline, gray), expected));
        expectManyOnTheDevice();
        EXPECT_LE(meter.onDevice().peak, options_.budget);
        EXPECT_LE(meter.pinned().peak, options_.budget);
        EXPECT_GT(meter.onDevice().peak, 0);
        EXPECT_EQ(meter.onDevice().bytes, 0);
    }
}

TEST_F(Tiles, ChargeNoHaloPastTheImage) {
    const Pipeline far = Pipeline::parse("gaussian(in / 2, 10).at(5000, 5000)");
    const Mat small = randomImage({100, 100}, CV_8UC3);
    EXPECT_TRUE(sameBytes(tiled(far, small), whole(far, small)));
}

TEST_F(Tiles, KeepTheOutputsAllocator) {
    Mat result;
    result.allocator = pinnedAllocator();
    applyTiled(blur_, image_, result, options_);
    EXPECT_EQ(result.u->currAllocator, pinnedAllocator());
}

TEST_F(Tiles, AStreamHoldsRowsByReachAndNotByHeight) {
    const Mat tall = randomImage({300, 9000}, CV_8UC3);
    const Mat expected = whole(blur_, tall);
    EXPECT_TRUE(sameBytes(streamed(blur_, tall), expected));
    expectManyOnTheDevice();
    EXPECT_LT(lead_ * tall.step[0], SMALL_BUDGET / 2);
}

TEST_F(Tiles, WorkInPlaceIfTheCopyFits) {
    Mat pixels = image_.clone();
    EXPECT_THAT(
        [&] {
            applyTiled(blur_, pixels, pixels,
                       {-1, BORDER_DEFAULT, 1 << 20, BACKEND_OPENCL, {}, {}});
        },
        refusedWith("with a copy because dst overlaps src"));
    options_.budget *= 2;
    options_.progress = [](double done) { return done < 0.5; };
    EXPECT_TRUE(applyTiled(blur_, pixels, pixels, options_).cancelled);
    EXPECT_TRUE(sameBytes(pixels, image_));
    options_.progress = [](double done) {
        return done < 1 ? true : throw std::range_error("late");
    };
    EXPECT_THROW(applyTiled(blur_, pixels, pixels, options_), std::range_error);
    EXPECT_TRUE(sameBytes(pixels, image_));
    options_.progress = nullptr;
    applyTiled(blur_, pixels, pixels, options_);
    EXPECT_TRUE(sameBytes(pixels, whole(blur_, image_)));
}

TEST_F(Tiles, ReportProgressAndCanBeCancelled) {
    for (const auto run : {0, 1}) {
        const auto result = [&] {
            return run == 0 ? tiled(blur_, image_) : streamed(blur_, image_);
        };
        std::vector<double> steps;
        options_.progress = [&](double done) { return steps.emplace_back(done) > 0; };
        result();
        EXPECT_FALSE(report_.cancelled);
        EXPECT_TRUE(std::is_sorted(steps.begin(), steps.end(), std::less_equal()));
        EXPECT_EQ(std::tuple(steps.size(), steps.back()),
                  std::tuple(tilesOn(backendOfUMats()), 1.0));

        options_.progress = [](double) { return false; };
        EXPECT_LT(result().rows, image_.rows);
        EXPECT_TRUE(report_.cancelled);
        EXPECT_EQ(tilesOn(backendOfUMats()), 1);
    }
}

TEST_F(Tiles, PassOnACallbacksException) {
    const auto fill = [](int, Mat& rows) { rows = Scalar::all(1); };
    const auto fail = [](int top, const Mat&) {
        if (top > 0) {
            throw std::runtime_error("disk full");
        }
    };
    EXPECT_THROW(applyToRows(blur_, image_.size(), CV_8UC3, fill, fail, options_),
                 std::runtime_error);
    EXPECT_THROW(applyToRows(
                     blur_, image_.size(), CV_8UC3, fail, [](int, const Mat&) {}, options_),
                 std::runtime_error);
}

TEST_F(Tiles, RefuseWhatTheyCannotDo) {
    const auto wrongRows = [](int, Mat& rows) { rows = Mat(1, 1, CV_8U); };
    const auto ignore = [](int, const Mat&) {};
    EXPECT_THAT(
        [&] {
            applyToRows(blur_, {9, 9}, CV_8UC3, wrongRows, ignore);
        },
        refusedWith("a source gave 1x1 CV_8UC1"));
    EXPECT_THAT(
        [&] {
            applyToRows(blur_, {9, 0}, CV_8UC3, wrongRows, ignore);
        },
        refusedWith("the image is empty"));
    EXPECT_THAT(
        [&] {
            applyToRows(blur_, {9, 9}, CV_8UC3, wrongRows, {});
        },
        refusedWith("the sink is empty"));
    Mat dst;
    EXPECT_THAT([&] { applyTiled(blur_, uploaded(image_), dst); }, refusedWith("is a UMat"));
    options_.budget = 9999;
    EXPECT_THAT([&] { streamed(blur_, image_); },
                refusedWith("budget is 9999 bytes; the smallest strip"));
    EXPECT_THAT([&] { tiled(blur_, image_); }, refusedWith("the smallest tile"));
    options_.borderType = BORDER_WRAP;
    EXPECT_THAT([&] { streamed(blur_, image_); }, refusedWith("BORDER_WRAP needs the last rows"));
    options_.devices.resize(1);
    EXPECT_THAT([&] { tiled(blur_, image_); }, refusedWith("devices[0] is empty"));
}

class SeveralDevices : public Tiles {
protected:
    SeveralDevices() {
        options_.devices = {ocl::OpenCLExecutionContext::getCurrent(), secondDevice()};
    }
};

TEST_F(SeveralDevices, ShareTheTiles) {
    options_.budget *= 2;
    const Mat image = randomImage({1500, 3000}, CV_8UC3);
    EXPECT_TRUE(sameBytes(tiled(blur_, image), whole(blur_, image)));
    EXPECT_THAT(report_.deviceTiles, Each(Gt(0)));
    for (size_t i = 0; i < 2; ++i) {
        std::cout << options_.devices[i].getDevice().name() << ": " << report_.deviceTiles[i]
                  << " tiles\n";
    }
    EXPECT_TRUE(sameBytes(streamed(blur_, image_), whole(blur_, image_)));
}

TEST_F(SeveralDevices, AddUpTheirStatistics) {
    options_.budget *= 2;
    const Pipeline stretch = Pipeline::parse("128 + 50 * (in - meanOf(in)) / percentile(in, 70)");
    const Mat image = randomImage({1500, 3000}, CV_8UC3);
    EXPECT_TRUE(sameBytes(tiled(stretch, image), whole(stretch, image)));
    EXPECT_THAT(report_.deviceTiles, Each(Gt(0)));
}

TEST_F(SeveralDevices, TakeTurnsOnAProcessor) {
    options_.devices = {secondDevice(), secondDevice()};
    if ((options_.devices[0].getDevice().type() & ocl::Device::TYPE_CPU) == 0) {
        GTEST_SKIP() << "this takes OpenCL on a processor";
    }
    std::atomic<cl_command_queue> busy = nullptr;
    const Intercept<clEnqueueNDRangeKernel_pfn> launches(
        [&](cl_int, cl_command_queue queue, auto...) {
            EXPECT_THAT(busy.exchange(queue), testing::AnyOf(nullptr, queue));
        });
    const Intercept<clFinish_pfn> waits(
        [&](cl_int, cl_command_queue queue) { busy.compare_exchange_strong(queue, nullptr); });
    EXPECT_TRUE(sameBytes(tiled(blur_, image_), whole(blur_, image_)));
    EXPECT_GT(launches.calls(), 3);
}

TEST_F(SeveralDevices, ASlowOneTakesFewer) {
    // The second device's downloads last until most of the tiles are done.
    std::atomic<int> done = 0;
    tiled(blur_, image_);
    const int64_t tiles = tilesOn(BACKEND_OPENCL);
    const int mostLanes = 8;
    ASSERT_GT(tiles, 2 * mostLanes);
    options_.progress = [&](double) { return ++done > 0; };
    const Intercept<clEnqueueReadBuffer_pfn> downloads([&](auto...) {
        while (ocl::Context::getDefault().ptr() == options_.devices[1].getContext().ptr() &&
               done < tiles - mostLanes) {
            std::this_thread::sleep_for(std::chrono::milliseconds(1));
        }
    });
    EXPECT_TRUE(sameBytes(tiled(blur_, image_), whole(blur_, image_)));
    EXPECT_GT(report_.deviceTiles[0], report_.deviceTiles[1]);
}

}  // namespace
}  // namespace cv::oclfilters::test
