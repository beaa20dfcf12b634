// Converts a picture to gray.

#include <iostream>

#include <opencv2/oclfilters.hpp>

#include "picture.hpp"

int main(int argc, char** argv) try {
    if (argc != 3) {
        std::cerr << "usage: " << argv[0] << " INPUT OUTPUT\n";
        return 2;
    }
    const Picture picture = Picture::read(argv[1]);
    cv::UMat gray;  // A UMat output asks for the device, and a Mat for the CPU.
    cv::oclfilters::toGray(picture.pixels, gray, cv::oclfilters::GRAY_BT601);
    picture.write(argv[2], gray);
    std::cout << "ran on " << cv::oclfilters::lastRun().device << '\n';
} catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
}
