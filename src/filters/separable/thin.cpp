#include "filters/separable/thin.hpp"

#include "run/temporary.hpp"

namespace cv::oclfilters {
namespace {

/// Centred weights that give the same sums along an axis of this length.
std::vector<double> folded(const std::vector<double>& weights, int anchor, int length, int border) {
    const int period = Axis::make(0, length, length, border).period;
    std::vector<double> few(2 * length + 1);
    for (int tap = 0; tap < static_cast<int>(weights.size()); ++tap) {
        const int offset = tap - anchor + length;
        few[period > 0 ? offset - roundDown(offset, period) : std::clamp(offset, 0, 2 * length)] +=
            weights[tap];
    }
    return few;
}

}  // namespace

Leases FoldedOnStrips::scratch(Size target) const {
    return usual_->scratch(target) + (Leases::of({MAX_SHORT_SIDE, target.height}, betweenType()) |
                                      Leases::of({target.width, MAX_SHORT_SIDE}, betweenType()));
}

template <class Image>
void FoldedOnStrips::computeEitherWay(const Sources<Image>& sources,
                                      const Target<Image>& target) const {
    const Source<Image>& source = sources.front();
    const Size whole = source.whole;
    const bool isTall = whole.width < whole.height;
    const int side = std::min(whole.width, whole.height);
    if (side > MAX_SHORT_SIDE || std::max(whole.width, whole.height) < MIN_LONG_SIDE ||
        (isTall ? reach_.width : reach_.height) < 8 * side) {
        return usual_->compute(sources, target);
    }
    const Rect area = target.area();
    const Rect strip =
        isTall ? Rect(0, area.y, side, area.height) : Rect(area.x, 0, area.width, side);
    const Temporary<Image> between(strip.size(), betweenType());
    parts_.along(isTall ? 1 : 0, betweenType())->compute(sources, {between.image(), strip.tl()});

    const auto [weights, anchor] = parts_.weights(isTall ? 0 : 1);
    const std::vector<double> few = folded(weights, anchor, side, source.border);
    const Separable last(
        isTall ? Separable::Kernel::centred(few, {1}) : Separable::Kernel::centred({1}, few),
        outputType());
    last.compute({{between.image(), strip.tl(), whole, source.border}}, target);
}

void FoldedOnStrips::compute(const Sources<Mat>& sources, const Target<Mat>& target) const {
    computeEitherWay(sources, target);
}

void FoldedOnStrips::compute(const Sources<device::Image>& sources,
                             const Target<device::Image>& target) const {
    computeEitherWay(sources, target);
}

}  // namespace cv::oclfilters
