#include "run/placement.hpp"

#include "core/geometry.hpp"

namespace cv::oclfilters {

Placement Placement::of(const Arguments& arguments, const std::vector<Input>& inputs, Size reach,
                        int borderType) {
    const Size size = inputs.front().size();
    Size whole = size;
    Point origin;
    if ((borderType & BORDER_ISOLATED) == 0) {
        inputs.front().locate(whole, origin);
        for (size_t i = 1; i < inputs.size(); ++i) {
            Size otherWhole;
            Point otherOrigin;
            inputs[i].locate(otherWhole, otherOrigin);
            if (otherWhole != whole || otherOrigin != origin) {
                arguments.refuse(format(
                    "input %zu lies at (%d, %d) in a %dx%d image, but input 0 at (%d, %d) in a "
                    "%dx%d one; place them alike, or add BORDER_ISOLATED",
                    i, otherOrigin.x, otherOrigin.y, otherWhole.width, otherWhole.height, origin.x,
                    origin.y, whole.width, whole.height));
            }
        }
    }
    const int border = borderType & ~BORDER_ISOLATED;
    const Rect area(origin, size);
    return {whole, area, footprint(area, reach, whole, border), border};
}

Source<Mat> Placement::hostSource(const Mat& input) const {
    if (read == area) {
        return source(input);
    }
    const Rect view = readInInput();
    uchar* first = input.data + view.y * static_cast<ptrdiff_t>(input.step[0]) +
                   view.x * static_cast<ptrdiff_t>(input.elemSize());
    return source(Mat(view.size(), input.type(), first, input.step[0]));
}

}  // namespace cv::oclfilters
