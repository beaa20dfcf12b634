// Blurs a stream of frames, with a few of them on their way through the device at any time.

#include <iostream>

#include <opencv2/oclfilters.hpp>

namespace {

/// Stands in for cv::VideoCapture::read: a bar that moves.
bool readFrame(int number, cv::Mat& frame) {
    constexpr int FRAMES = 60;
    frame.create(720, 1280, CV_8UC3);
    frame = cv::Scalar::all(0);
    frame.colRange(10 * number, 10 * number + 100) = cv::Scalar(255, 128, 0);
    return number < FRAMES;
}

}  // namespace

int main() try {
    cv::oclfilters::FrameQueue queue(cv::oclfilters::Pipeline::parse("gaussian(in, 10)"));
    int shown = 0;
    const auto showOldest = [&] {
        const cv::Mat result = queue.pop();
        std::cout << "frame " << shown++ << " has the mean " << cv::mean(result) << '\n';
    };

    cv::Mat frame;
    frame.allocator = cv::oclfilters::pinnedAllocator();  // Saves a copy of each frame.
    for (int number = 0; readFrame(number, frame); ++number) {
        if (queue.full()) {
            showOldest();
        }
        queue.push(frame);
    }
    while (!queue.empty()) {
        showOldest();
    }
    std::cout << "ran on " << cv::oclfilters::lastRun().device << '\n';
} catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
}
