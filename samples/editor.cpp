// Develops a photo in 16 bits, with sliders such as stops=1 and radius=2.

#include <future>
#include <iostream>
#include <numeric>

#include <opencv2/oclfilters.hpp>

#include "jobs.hpp"
#include "number.hpp"
#include "picture.hpp"

int main(int argc, char** argv) try {
    if (argc < 3) {
        std::cerr << "usage: " << argv[0] << " PHOTO PREVIEW [SLIDER=VALUE]...\n";
        return 2;
    }
    auto editor = cv::oclfilters::Pipeline::parse(jobs::EDITOR);
    for (const std::string setting : std::vector(argv + 3, argv + argc)) {
        const size_t sign = setting.find('=');
        if (sign == std::string::npos) {
            throw std::runtime_error("'" + setting + "' has no value; write one as in stops=1");
        }
        editor.set(setting.substr(0, sign), number(setting.substr(sign + 1)));
    }
    const Picture picture = Picture::read(argv[1]);
    const int type = CV_16UC(picture.pixels.channels());

    // The programs build on another thread, while this one gets the inputs ready.
    cv::Mat_<ushort> curve(1, 65536);
    auto built =
        std::async([editor, type, sizes = std::vector{picture.pixels.size(), curve.size()}] {
            editor.prepare(sizes, {type, CV_16UC1});
        });
    std::iota(curve.begin(), curve.end(), 0);
    std::vector<cv::UMat> inputs(2);
    picture.pixels.convertTo(inputs[0], type, 65535 / picture.white);
    curve.copyTo(inputs[1]);
    built.get();

    std::vector<cv::UMat> results;
    editor.apply(inputs, results);
    Picture().write(argv[2], results[1]);
    std::cout << "ran on " << cv::oclfilters::lastRun().device << '\n';
} catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
}
