// Each OpenCL call of a job of several passes fails in turn.

#include "support/driver.hpp"
#include "support/pipelines.hpp"

namespace cv::oclfilters::test {
namespace {

/// Runs a job with only that call of one OpenCL function failing, and counts the calls.
using Inject = int (*)(int call, const std::function<void()>& job);

template <auto& ENTRY>
int failing(int call, const std::function<void()>& job) {
    const Intercept<ENTRY> fault(call, 1);
    job();
    return fault.calls();
}

struct FaultKind {
    const char* name;
    Inject inject;
    bool isAfterEnqueueing = false;
};

class Faults : public testing::TestWithParam<FaultKind> {
protected:
    /// Fails call 0, then call 1, and so on while there are any, with and without strict mode.
    /// `job` reports whether the fault showed, and `next` must then run on the device.
    static void failEachCall(const std::function<bool(bool isStrict)>& job,
                             const std::function<void()>& next) {
        const FaultKind& kind = GetParam();
        int shown = 0;
        bool wasReached = true;
        for (int call = 0; wasReached; ++call) {
            for (const bool isStrict : {true, false}) {
                SCOPED_TRACE(format("call %d, strict %d", call, static_cast<int>(isStrict)));
                const ocl::OpenCLExecutionContextScope scope(
                    ocl::OpenCLExecutionContext::getCurrent().cloneWithNewQueue());
                releaseScratch();
                setStrict(isStrict);
                wasReached = kind.inject(call, [&] { shown += job(isStrict) ? 1 : 0; }) > call;
                setStrict(true);
                next();
            }
        }
        EXPECT_GT(shown, 0);
    }

    // A generated kernel, the three of a Gaussian, and one with a table of weights.
    const Pipeline pipeline_{
        convolve(u8(gaussian(u8(Expr::input() / 2), 10)), Mat(7, 7, CV_32F, Scalar(0.03)))};
    const Filter filter_ = applying(pipeline_);
    const Mat image_ = randomImage({64, 400}, CV_8UC1);
    const Mat expected_ = onCpu(filter_, image_);
};

using FaultsInPlace = Faults;
using FaultsInTiles = Faults;

TEST_P(FaultsInPlace, EndInTheRightPixelsOrAnException) {
    UMat pixels = uploaded(image_);
    const auto job = [&](bool isStrict) {
        bool hasReturned = false;
        try {
            filter_(pixels, pixels, BORDER_DEFAULT);
            hasReturned = true;
            finish();
        } catch (const Exception& error) {
            EXPECT_TRUE(isStrict || GetParam().isAfterEnqueueing) << error.what();
            EXPECT_TRUE(hasReturned || sameBytes(downloaded(pixels), image_));
            return true;
        }
        EXPECT_TRUE(sameBytes(downloaded(pixels), expected_));
        return lastRun().backend == BACKEND_CPU;
    };
    failEachCall(job, [&] {
        EXPECT_TRUE(sameBytes(onDevice(filter_, image_), expected_));
        pixels = uploaded(image_);
    });
}

TEST_P(FaultsInTiles, AreRedoneOnTheCpuUnlessStrict) {
    TileOptions options;
    options.budget = 160 << 10;
    const auto job = [&](bool isStrict) {
        Mat result;
        try {
            const TileReport report = applyTiled(pipeline_, image_, result, options);
            EXPECT_GT(report.cpuTiles + report.deviceTiles[0], 1);
            EXPECT_TRUE(sameBytes(result, expected_));
            EXPECT_EQ(lastRun().backend == BACKEND_CPU, report.cpuTiles > 0);
            EXPECT_LE(report.cpuTiles, isStrict ? 0 : 1);
            return report.cpuTiles > 0;
        } catch (const Exception& error) {
            EXPECT_TRUE(isStrict) << error.what();
            EXPECT_TRUE(result.empty());
            return true;
        }
    };
    failEachCall(job, [&] { EXPECT_FALSE(job(true)); });
}

TEST_P(FaultsInTiles, OfAStreamAreRedoneOnTheCpuUnlessStrict) {
    TileOptions options;
    options.budget = 240 << 10;
    const auto job = [&](bool isStrict) {
        Mat result;
        bool hasShown = true;
        try {
            const auto source = [&](int top, Mat& rows) {
                image_.rowRange(top, top + rows.rows).copyTo(rows);
            };
            const auto sink = [&](int, const Mat& rows) { result.push_back(rows); };
            hasShown = applyToRows(pipeline_, image_.size(), image_.type(), source, sink, options)
                           .cpuTiles > 0;
            EXPECT_EQ(result.rows, image_.rows);
        } catch (const Exception& error) {
            EXPECT_TRUE(isStrict) << error.what();
        }
        EXPECT_TRUE(result.empty() || sameBytes(result, expected_.rowRange(0, result.rows)));
        return hasShown;
    };
    failEachCall(job, [&] { EXPECT_FALSE(job(true)); });
}

auto commonKindsAnd(std::vector<FaultKind> kinds) {
    kinds.insert(kinds.end(), {{"Build", failing<clCreateKernel_pfn>},
                               {"Allocation", failing<clCreateBuffer_pfn>},
                               {"Launch", failing<clEnqueueNDRangeKernel_pfn>},
                               {"Write", failing<clEnqueueWriteBuffer_pfn>},
                               {"Marker", failing<clEnqueueMarkerWithWaitList_pfn>, true},
                               {"Completion", failing<clGetEventInfo_pfn>, true}});
    return testing::ValuesIn(kinds);
}

const auto nameOf = [](const auto& test) { return test.param.name; };
INSTANTIATE_TEST_SUITE_P(, FaultsInPlace,
                         commonKindsAnd({{"Copy", failing<clEnqueueCopyBufferRect_pfn>}}), nameOf);
INSTANTIATE_TEST_SUITE_P(, FaultsInTiles,
                         commonKindsAnd({{"Read", failing<clEnqueueReadBuffer_pfn>}}), nameOf);

TEST(Fault, OfABuildIsNotRememberedForGood) {
    const ocl::OpenCLExecutionContextScope scope(freshContext());
    const Mat image = randomImage({401, 9}, CV_8UC3);
    const Filter sharp = formulaOf("sharpen(in)");
    {
        const AllowFallback lenient;
        const Intercept<clBuildProgram_pfn> fault(0);
        UMat result;
        sharp(image, result, BORDER_DEFAULT);
        const int perTry = fault.calls();
        for (int call = 1; call < 64; ++call) {
            sharp(image, result, BORDER_DEFAULT);
        }
        EXPECT_EQ(lastRun().backend, BACKEND_CPU);
        EXPECT_EQ(fault.calls(), 7 * perTry);
    }
    UMat result;
    sharp(image, result, BORDER_DEFAULT);
    EXPECT_EQ(lastRun().backend, BACKEND_OPENCL);
}

TEST(Fault, OfADriverThatLeavesWorkPendingIsNoSuccess) {
    useTheDeviceOnce();
    const Pipeline sharp = Pipeline::parse("sharpen(in)");
    const Mat image = randomImage({64, 9}, CV_8UC1);
    const Intercept<clGetEventInfo_pfn> neverDone(
        [](cl_int, cl_event, cl_event_info, size_t, void* state, size_t*) {
            *static_cast<cl_int*>(state) = CL_SUBMITTED;
        });
    UMat dst;
    sharp.apply(image, dst);
    EXPECT_THAT(finish, refusedWith("could not complete work"));

    Mat result;
    EXPECT_THAT([&] { applyTiled(sharp, image, result); }, refusedWith("could not complete work"));
    const AllowFallback lenient;
    EXPECT_EQ(applyTiled(sharp, image, result).cpuTiles, 1);
    EXPECT_TRUE(sameBytes(result, onCpu(applying(sharp), image)));
}

TEST(Fault, OfCompletionSendsTheWeightsAgain) {
    const Filter large = applying(Pipeline(convolve(Expr::input(), Mat::ones(7, 7, CV_32F))));
    const UMat src = uploaded(randomImage({64, 9}, CV_8UC1));
    UMat dst;
    large(src, dst, BORDER_DEFAULT);
    {
        const Intercept<clFinish_pfn> fault(0);
        EXPECT_THAT(finish, refusedWith("could not complete work"));
    }
    const Intercept<clEnqueueWriteBuffer_pfn> writes;
    large(src, dst, BORDER_DEFAULT);
    EXPECT_EQ(writes.calls(), 1);
}

}  // namespace
}  // namespace cv::oclfilters::test
