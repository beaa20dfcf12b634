// Blurs a picture. Any sigma takes about the same time.

#include <iostream>

#include <opencv2/oclfilters.hpp>

#include "number.hpp"
#include "picture.hpp"

int main(int argc, char** argv) try {
    if (argc != 3 && argc != 4) {
        std::cerr << "usage: " << argv[0] << " INPUT OUTPUT [SIGMA]\n";
        return 2;
    }
    const Picture picture = Picture::read(argv[1]);
    cv::UMat blurred;  // A UMat output asks for the device, and a Mat for the CPU.
    cv::oclfilters::GaussianBlur(picture.pixels, blurred, cv::Size(),
                                 argc > 3 ? number(argv[3]) : 10);
    picture.write(argv[2], blurred);
    std::cout << "ran on " << cv::oclfilters::lastRun().device << '\n';
} catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
}
