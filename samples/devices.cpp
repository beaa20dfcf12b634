// Says which OpenCL device a UMat would run on. Exits with 1 if there is none.

#include <iostream>

#include <opencv2/core/ocl.hpp>

int main() {
    if (!cv::ocl::useOpenCL()) {
        std::cout << "no OpenCL device is in use\n";
        return 1;
    }
    const cv::ocl::Device& device = cv::ocl::Device::getDefault();
    std::cout << device.name() << ", " << device.version() << '\n';
}
