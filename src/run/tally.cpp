#include "run/tally.hpp"

#include <algorithm>
#include <functional>

namespace cv::oclfilters {

void Tally::compute(const Sources<Mat>& sources, const Target<Mat>& target) const {
    count(sources, {Point(), sources.front().whole}, target.pixels);
}

void Tally::compute(const Sources<device::Image>& sources,
                    const Target<device::Image>& target) const {
    count(sources, {Point(), sources.front().whole}, target.pixels);
}

void Tally::merge(const Mat& part, Mat total) const {
    for (int y = 0; y < total.rows; ++y) {
        auto* sums = total.ptr<Counter>(y);
        std::transform(sums, sums + total.cols, part.ptr<Counter>(y), sums, std::plus<>());
    }
}

}  // namespace cv::oclfilters
