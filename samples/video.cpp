// From each NV12 frame: the input of a network, a preview, and a mask of what moves.

#include <iostream>

#include <opencv2/oclfilters.hpp>

#include "jobs.hpp"
#include "scenes.hpp"

int main() try {
    enum Result { RED, GREEN, BLUE, PREVIEW, MOTION, AVERAGE };
    cv::oclfilters::FrameQueue queue(cv::oclfilters::Pipeline::parse(jobs::VIDEO));
    queue.feedBack(AVERAGE, 2);
    const auto showOldest = [&] {
        const std::vector<cv::Mat> results = queue.popAll();
        std::cout << cv::countNonZero(results[MOTION]) << " pixels moved, and the mean red is "
                  << cv::mean(results[RED])[0] << '\n';
    };

    for (int number = 0; number < 10; ++number) {
        std::vector<cv::Mat> inputs = scenes::frame({1920, 1080}, number);
        // Only the first frame brings an average. The later ones get it from the frame before.
        inputs.resize(number == 0 ? 3 : 2);
        if (queue.full()) {
            showOldest();
        }
        queue.push(inputs);
    }
    while (!queue.empty()) {
        showOldest();
    }
    std::cout << "ran on " << cv::oclfilters::lastRun().device << '\n';
} catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
}
