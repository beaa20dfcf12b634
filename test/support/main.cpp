#include <iostream>

#include <gtest/gtest.h>
#include <opencv2/core/ocl.hpp>
#include <opencv2/oclfilters.hpp>

namespace {

class DeviceEnvironment final : public testing::Environment {
    void SetUp() override {
        ASSERT_TRUE(cv::ocl::useOpenCL())
            << "The tests need an OpenCL device. With no GPU, install "
               "PoCL and set OPENCV_OPENCL_DEVICE=:CPU:";
        std::cout << "OpenCL device: " << cv::ocl::Device::getDefault().name() << '\n';
        cv::oclfilters::setStrict(true);
#ifdef __SANITIZE_THREAD__
        // TSan cannot see TBB's synchronisation, and would report races inside parallel_for_.
        cv::setNumThreads(1);
#endif
    }
};

}  // namespace

int main(int argc, char** argv) {
    testing::InitGoogleTest(&argc, argv);
    testing::AddGlobalTestEnvironment(new DeviceEnvironment);
    return RUN_ALL_TESTS();
}
