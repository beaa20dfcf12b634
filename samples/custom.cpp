// A filter that OpenCV lacks, from its formula alone: a pencil sketch.

#include <iostream>

#include <opencv2/oclfilters.hpp>

#include "picture.hpp"

int main(int argc, char** argv) try {
    if (argc != 3) {
        std::cerr << "usage: " << argv[0] << " INPUT OUTPUT\n";
        return 2;
    }
    const Picture picture = Picture::read(argv[1]);
    const cv::oclfilters::Expr light = gray(cv::oclfilters::Expr::input());
    const cv::oclfilters::Pipeline sketch(picture.white *
                                          pow(min(1, light / gaussian(light, 8)), 2));
    cv::UMat drawing;  // A UMat output asks for the device, and a Mat for the CPU.
    sketch.apply(picture.pixels, drawing);
    picture.write(argv[2], drawing);
    std::cout << "ran on " << cv::oclfilters::lastRun().device << '\n';
} catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
}
