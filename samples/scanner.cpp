// Turns a photo of a page into a straight, black and white scan.

#include <cmath>
#include <iostream>

#include <opencv2/oclfilters.hpp>

#include "jobs.hpp"
#include "number.hpp"
#include "picture.hpp"

int main(int argc, char** argv) try {
    auto scanner = cv::oclfilters::Pipeline::parse(jobs::SCANNER);
    const std::vector<cv::String> corners = scanner.parameters();
    if (argc != 3 && argc != 3 + static_cast<int>(corners.size())) {
        std::cerr
            << "usage: " << argv[0] << " PHOTO OUTPUT [X0 Y0 X1 Y1 X2 Y2 X3 Y3]\n"
            << "The corners go clockwise from the top left, as fractions of the photo's sides.\n";
        return 2;
    }
    for (int i = 3; i < argc; ++i) {
        const double share = number(argv[i]);
        // A corner may lie a little outside the photo, but a larger number is surely in pixels.
        if (std::abs(share) > 2) {
            throw std::runtime_error(corners[i - 3] + " is " + argv[i] +
                                     "; give a share of the side, from 0 to 1");
        }
        scanner.set(corners[i - 3], share);
    }
    const Picture photo = Picture::read(argv[1]);
    cv::UMat scan;
    scanner.apply(photo.in8Bits(photo.pixels), scan);
    Picture().write(argv[2], scan);
    std::cout << "ran on " << cv::oclfilters::lastRun().device << '\n';
} catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
}
