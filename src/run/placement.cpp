#include "run/placement.hpp"

#include <algorithm>

namespace cv::oclfilters {
namespace {

void locateAlike(const Arguments& arguments, const std::vector<Input>& inputs, Size& whole,
                 Point& origin) {
    inputs.front().locate(whole, origin);
    for (size_t i = 1; i < inputs.size(); ++i) {
        Size otherWhole;
        Point otherOrigin;
        inputs[i].locate(otherWhole, otherOrigin);
        if (otherWhole != whole || otherOrigin != origin) {
            arguments.refuse(
                format("input %zu lies at (%d, %d) in a %dx%d image, but input 0 at (%d, %d) in a "
                       "%dx%d one; place them alike, or add BORDER_ISOLATED",
                       i, otherOrigin.x, otherOrigin.y, otherWhole.width, otherWhole.height,
                       origin.x, origin.y, whole.width, whole.height));
        }
    }
}

}  // namespace

Placement Placement::of(const Arguments& arguments, Sequence sequence,
                        const std::vector<Input>& inputs, int borderType) {
    arguments.checkBorder(borderType);
    const Size size = inputs.front().size();
    Size whole = size;
    Point origin;
    if ((borderType & BORDER_ISOLATED) == 0 &&
        std::all_of(inputs.begin(), inputs.end(),
                    [&](const Input& input) { return input.size() == size; })) {
        locateAlike(arguments, inputs, whole, origin);
    }
    const Size surroundings = whole - size;
    std::vector<Shape> shapes;
    shapes.reserve(sequence.lastImage() + 1);
    for (const Input& input : inputs) {
        shapes.push_back({input.size() + surroundings, input.type()});
    }
    Job job(std::move(sequence), std::move(shapes), borderType & ~BORDER_ISOLATED);

    Areas results(job.resultCount());
    for (int i = 0; i < job.resultCount(); ++i) {
        results[i] = {origin, job.result(i).size - surroundings};
    }
    Areas reads = job.needs(results);
    reads.resize(inputs.size());
    // A tile that wraps around a crop takes in all that lies between its two ends, which can be
    // more than the whole result needs.
    const bool readsAll = job.border() == BORDER_WRAP && (borderType & BORDER_ISOLATED) != 0;
    for (int i = 0; i < job.inputCount(); ++i) {
        const Size input = job.input(i).size;
        reads[i] = readsAll && !reads[i].empty() ? Rect(Point(), input)
                                                 : footprint(reads[i], input, job.border());
    }
    return {std::move(job), origin, std::move(results), std::move(reads)};
}

Source<Mat> Placement::hostSource(int input, const Mat& image) const {
    const Rect view = reads[input] - origin;
    if (view.empty() || view == Rect(Point(), image.size())) {
        return source(input, view.empty() ? Mat() : image);
    }
    uchar* first = image.data + view.y * static_cast<ptrdiff_t>(image.step[0]) +
                   view.x * static_cast<ptrdiff_t>(image.elemSize());
    return source(input, Mat(view.size(), image.type(), first, image.step[0]));
}

}  // namespace cv::oclfilters
