// Sharpens a picture.

#include <iostream>

#include <opencv2/oclfilters.hpp>

#include "number.hpp"
#include "picture.hpp"

int main(int argc, char** argv) try {
    if (argc != 3 && argc != 4) {
        std::cerr << "usage: " << argv[0] << " INPUT OUTPUT [AMOUNT]\n";
        return 2;
    }
    const Picture picture = Picture::read(argv[1]);
    cv::UMat sharp;  // A UMat output asks for the device, and a Mat for the CPU.
    cv::oclfilters::sharpen(picture.pixels, sharp, argc > 3 ? number(argv[3]) : 1);
    picture.write(argv[2], sharp);
    std::cout << "ran on " << cv::oclfilters::lastRun().device << '\n';
} catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
}
