#include "filters/warp/warp.hpp"

#include "opencv2/oclfilters/warp.hpp"
#include "run/run.hpp"

namespace cv::oclfilters {
namespace {

/// Only nearest-neighbour sampling takes any depth, as in imgproc.
Input sourceOf(const Arguments& arguments, InputArray src, const Sampler& sampler) {
    return sampler.taps == 1 ? arguments.imageOfAnyDepth("src", src) : arguments.image("src", src);
}

/// A transparent warp also reads dst. One that has yet to be made starts as zeros.
void addOldPixels(const Sampler& sampler, Shape output, OutputArray dst,
                  std::vector<Input>& inputs) {
    if (sampler.isTransparent) {
        const bool isKept = !isList(dst) && dst.size() == output.size && dst.type() == output.type;
        inputs.push_back(isKept ? Input(dst) : Input(Mat(Mat::zeros(output.size, output.type))));
    }
}

void warpBy(const char* function, int rows, InputArray src, OutputArray dst, InputArray M,
            Size dsize, int flags, int borderMode, const Scalar& borderValue) {
    const Arguments arguments(function);
    const Sampler sampler =
        Sampler::of(arguments, "flags", flags & ~(WARP_INVERSE_MAP | WARP_FILL_OUTLIERS),
                    borderMode, borderValue);
    std::vector<Input> inputs{sourceOf(arguments, src, sampler)};
    const Shape source{inputs[0].size(), inputs[0].type()};
    if (M.size() != Size(3, rows) || M.channels() != 1) {
        arguments.refuse(
            format("M has %d rows, %d columns and %d channels; use %d rows of 3 numbers", M.rows(),
                   M.cols(), M.channels(), rows));
    }
    const Mat_<double> entries = M.getMat();
    const Matx33d matrix = towardsSource(arguments, "M", {entries.begin(), entries.end()},
                                         (flags & WARP_INVERSE_MAP) != 0);
    const Shape output{
        dsize.empty() ? source.size : arguments.newSize("dsize", dsize, CV_MAT_CN(source.type)),
        source.type};
    addOldPixels(sampler, output, dst, inputs);
    run(arguments, Warp(sampler, source.size, matrix, output), inputs, dst, WHOLE_IMAGES);
}

/// `second` is -1 if there is only one map.
Warp::Positions positionsIn(const Arguments& arguments, int first, int second) {
    if (first == CV_32FC2 && second < 0) {
        return Warp::Positions::FLOAT_PAIRS;
    }
    if (first == CV_32FC1 && second == CV_32FC1) {
        return Warp::Positions::FLOAT_PLANES;
    }
    if (first != CV_16SC2 || (second >= 0 && second != CV_16UC1 && second != CV_16SC1)) {
        arguments.refuse(format(
            "map1 is %s and map2 is %s; use CV_32FC2 alone, two of CV_32FC1, or CV_16SC2 with or "
            "without CV_16UC1",
            typeToString(first).c_str(), second < 0 ? "empty" : typeToString(second).c_str()));
    }
    return second < 0 ? Warp::Positions::SHORT_PAIRS : Warp::Positions::SHORT_FRACTIONS;
}

}  // namespace

Rect Warp::needs(int source, Rect area) const {
    if (source > 0) {
        return area;
    }
    if (!hasMatrix()) {
        return {Point(), source_};
    }
    // Unless the horizon crosses the area, its corners go farthest.
    Point2d low(HUGE_VAL, HUGE_VAL);
    Point2d high = -low;
    const double firstDepth = (matrix_ * Vec3d(area.x, area.y, 1))[2];
    for (const int y : {area.y, area.br().y - 1}) {
        for (const int x : {area.x, area.br().x - 1}) {
            const Vec3d corner = matrix_ * Vec3d(x, y, 1);
            if (!(corner[2] / firstDepth > 0)) {
                return {Point(), source_};
            }
            const Point2d position(corner[0] / corner[2], corner[1] / corner[2]);
            low = {std::min(low.x, position.x), std::min(low.y, position.y)};
            high = {std::max(high.x, position.x), std::max(high.y, position.y)};
        }
    }
    const Range across = sampler_.reads(low.x, high.x, source_.width);
    const Range down = sampler_.reads(low.y, high.y, source_.height);
    return {across.start, down.start, across.size(), down.size()};
}

void Warp::forEachBlock(Rect area,
                        const std::function<void(Rect, Point, const BlockMatrix&)>& visit) const {
    constexpr int SIDE = BlockMatrix::SIDE;
    if (!hasMatrix()) {
        return visit(area, {}, {});
    }
    for (int top = roundDown(area.y, SIDE); top < area.br().y; top += SIDE) {
        for (int left = roundDown(area.x, SIDE); left < area.br().x; left += SIDE) {
            const Rect block = Rect(left, top, SIDE, SIDE) & Rect(Point(), output_.size);
            visit(block & area, block.tl(),
                  positions_ == Positions::FLOAT_MATRIX
                      ? BlockMatrix::inFloats(matrix_, block)
                      : BlockMatrix::inFixedPoint(matrix_, block.tl(), sampler_.stepBits()));
        }
    }
}

void detail::warpAffine(InputArray src, OutputArray dst, InputArray M, Size dsize, int flags,
                        int borderMode, const Scalar& borderValue) {
    warpBy("warpAffine", 2, src, dst, M, dsize, flags, borderMode, borderValue);
}

void detail::warpPerspective(InputArray src, OutputArray dst, InputArray M, Size dsize, int flags,
                             int borderMode, const Scalar& borderValue) {
    warpBy("warpPerspective", 3, src, dst, M, dsize, flags, borderMode, borderValue);
}

void detail::remap(InputArray src, OutputArray dst, InputArray map1, InputArray map2,
                   int interpolation, int borderMode, const Scalar& borderValue) {
    // OpenCV 4.10 calls this WARP_RELATIVE_MAP.
    constexpr int RELATIVE_MAP = 32;
    const Arguments arguments("remap");
    const Sampler sampler = Sampler::of(arguments, "interpolation", interpolation & ~RELATIVE_MAP,
                                        borderMode, borderValue);
    std::vector<Input> inputs{sourceOf(arguments, src, sampler),
                              arguments.imageOfAnyDepth("map1", map1)};
    if (!map2.empty()) {
        inputs.push_back(arguments.imageOfAnyDepth("map2", map2));
        arguments.checkSameSize("map2", inputs[2].size(), "map1", inputs[1].size());
        // imgproc takes the two fixed-point maps in either order.
        if (inputs[2].type() == CV_16SC2) {
            std::swap(inputs[1], inputs[2]);
        }
    }
    const Warp::Positions positions =
        positionsIn(arguments, inputs[1].type(), map2.empty() ? -1 : inputs[2].type());
    const Shape output{arguments.newSize("map1", inputs[1].size(), inputs[0].channels()),
                       inputs[0].type()};
    addOldPixels(sampler, output, dst, inputs);
    run(arguments,
        Warp(sampler, inputs[0].size(), positions, (interpolation & RELATIVE_MAP) != 0, output),
        inputs, dst, WHOLE_IMAGES);
}

}  // namespace cv::oclfilters
