#include "filters/median/median.hpp"

#include "filters/morphology/extremum.hpp"
#include "opencv2/oclfilters/rank.hpp"
#include "run/run.hpp"

namespace cv::oclfilters {

void checkMedianSide(const Arguments& arguments, int side) {
    constexpr int MAX_SIDE = 1001;
    if (side < 1 || side > MAX_SIDE || side % 2 == 0) {
        arguments.refuse(format("ksize is %d; use an odd number from 1 to %d", side, MAX_SIDE));
    }
}

std::shared_ptr<const Operation> makeMedian(int side, int type) {
    if (side == 1) {
        return std::make_shared<Extremum>(Extreme::MINIMUM, Element{{1, 1}, {}},
                                          Mat::zeros(1, 1, type));
    }
    if (side <= 7) {
        return std::make_shared<SmallMedian>(side, type);
    }
    return std::make_shared<SlidingMedian>(side, type);
}

void medianBlur(InputArray src, OutputArray dst, int ksize, int borderType) {
    const Arguments arguments("medianBlur");
    const Input input = arguments.image("src", src);
    checkMedianSide(arguments, ksize);
    run(arguments, *makeMedian(ksize, input.type()), {input}, dst, borderType);
}

}  // namespace cv::oclfilters
