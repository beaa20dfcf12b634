#include "plan/hidden_pixels.hpp"

namespace oclfilter {

using cv::oclfilters::Expr;

Expr withoutHiddenColours(const Expr& colour, const Expr& opacity, cv::Size reach) {
    constexpr int LARGEST_RADIUS = 4000;  // This is twice the largest sigma.
    // Steps such as clahe and canny have no bound to their reach.
    constexpr int USUAL_RADIUS = 256;
    const int furthest = std::max(reach.width, reach.height);
    const double radius = furthest > SHRT_MAX ? USUAL_RADIUS : std::min(furthest, LARGEST_RADIUS);
    const auto spread = [&](const Expr& value) {
        const Expr visible = select(opacity > 0, value, 0);
        // The nearest colours count most, and a wide blur takes over where theirs fades.
        return gaussian(visible, std::max(radius / 8, 0.7)) +
               gaussian(visible, std::max(radius / 2, 1.0)) / 32;
    };
    const Expr weight = spread(opacity);
    const Expr nearby = select(weight > 0, spread(colour * opacity) / weight, 0);
    // The colours of the faintest pixels are often junk too.
    const Expr trust = opacity * opacity * (16 * 16);
    return select(trust >= 1, colour, nearby + select(trust > 0, trust * (colour - nearby), 0));
}

}  // namespace oclfilter
