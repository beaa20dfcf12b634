// Evens out the light of a 16-bit slide and finds its spots, in tiles that fit a budget.

#include <iostream>

#include <opencv2/oclfilters.hpp>

#include "jobs.hpp"
#include "picture.hpp"

int main(int argc, char** argv) try {
    if (argc != 5) {
        std::cerr << "usage: " << argv[0] << " SLIDE FLAT_FIELD SPOTS MASK\n";
        return 2;
    }
    const std::vector inputs{Picture::read(argv[1]).pixels, Picture::read(argv[2]).pixels};
    cv::oclfilters::TileOptions options;
    options.budget = 256 << 20;
    std::vector<cv::Mat> results;
    applyTiled(cv::oclfilters::Pipeline::parse(jobs::MICROSCOPY), inputs, results, options);
    Picture().write(argv[3], results[0]);
    Picture().write(argv[4], results[1]);
    std::cout << "ran on " << cv::oclfilters::lastRun().device << '\n';
} catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
}
