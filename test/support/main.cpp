#include <cstdlib>
#include <iostream>

#include "backends.hpp"
#include "program_record.hpp"

namespace {

/// The tests that watch or disturb the OpenCL driver, or count on the small tiles of a device.
constexpr const char* NEED_A_DRIVER =
    "*PlainDevice*:Sizes.*BuildNothing*:Feedback.*Device*:HugeStreams.*:"
    "Vetting.*:Fallback.*:Fault*:LastRun.*:Load.*:Resources.*:SeveralDevices.*:"
    "Frames.SpreadOver*:Frames.Pinned*:Frames.AFailedOne*:Frames.LeaveTheCallers*:"
    "Pipelines.*BuildsNothing:Pipelines.NothingReturns*:Pipelines.LeavesManyChannels*:"
    "Joints.*:Fusion.*Launch:Sliders.BuildNothing*:"
    "Tiles.StayWithin*:Tiles.KeepThe*:Tiles.TakeSeveral*:Tiles.WorkInPlace*:Tiles.ReportProgress*";

class DeviceEnvironment final : public testing::Environment {
    void SetUp() override {
        ASSERT_TRUE(cv::ocl::useOpenCL())
            << "The tests need an OpenCL device. With no GPU, install "
               "PoCL and set OPENCV_OPENCL_DEVICE=:CPU:";
        std::cout << "OpenCL device: " << cv::ocl::Device::getDefault().name() << '\n';
        cv::oclfilters::setStrict(true);
        if (const char* folder = std::getenv("OCLFILTERS_TEST_PROGRAMS")) {
            cv::oclfilters::test::recordProgramsIn(folder);
        }
#ifdef __SANITIZE_THREAD__
        // TSan cannot see TBB's synchronisation, and would report races inside parallel_for_.
        cv::setNumThreads(1);
#endif
    }
};

}  // namespace

int main(int argc, char** argv) {
    testing::InitGoogleTest(&argc, argv);
    if (cv::oclfilters::test::backendOfUMats() == cv::oclfilters::BACKEND_OPENCL) {
        testing::AddGlobalTestEnvironment(new DeviceEnvironment);
    } else {
        const std::string filter = GTEST_FLAG_GET(filter);
        GTEST_FLAG_SET(
            filter, filter + (filter.find('-') == std::string::npos ? "-" : ":") + NEED_A_DRIVER);
    }
    return RUN_ALL_TESTS();
}
