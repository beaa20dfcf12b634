#pragma once

#include <opencv2/oclfilters.hpp>

/// The recipes of docs/recipes.md.
namespace recipes {

constexpr const char* EMBOSS = R"(
g = gray(in)
128 + g.at(1, 1) - g.at(-1, -1)
)";

constexpr const char* SEPIA = R"(
b = in[0];  g = in[1];  r = in[2]
merge(0.131 * b + 0.534 * g + 0.272 * r,
      0.168 * b + 0.686 * g + 0.349 * r,
      0.189 * b + 0.769 * g + 0.393 * r)
)";

constexpr const char* DIFFERENCE_OF_GAUSSIANS = R"(
param gain = 4
g = gray(in)
128 + gain * (gaussian(g, 1) - gaussian(g, 2))
)";

constexpr const char* LOCAL_CONTRAST = R"(
param noise = 5    # weaker detail is not amplified
detail = gray(in) - gaussian(gray(in), 8)
128 + 48 * detail / sqrt(gaussian(detail * detail, 8) + noise * noise)
)";

constexpr const char* BLUR_INSIDE_MASK = R"(
inside = in1 > 0
select(inside, gaussian(select(inside, in, 0), 6) / gaussian(inside, 6), in)
)";

constexpr const char* BLUR_SKIPPING_NANS = R"(
known = 1 - isnan(in)
gaussian(select(known, in, 0), 2) / gaussian(known, 2)
)";

constexpr const char* BLUR_WITH_ALPHA = R"(
alpha = gaussian(in[3], 6)
colour = gaussian(merge(in[0], in[1], in[2]) * in[3], 6) / alpha
merge(select(alpha > 0, colour, 0), alpha)
)";

constexpr const char* PYRAMID_BLEND = R"(
detail(x) = x - pyrUp(pyrDown(x), x)
refine(coarse, a, b, m) = pyrUp(coarse, a) + m * detail(a) + (1 - m) * detail(b)

# Each level mixes the detail that the next one lacks, and adds the blend so far.
level4(a, b, m) = mix(b, a, m)
level3(a, b, m) = refine(level4(pyrDown(a), pyrDown(b), pyrDown(m)), a, b, m)
level2(a, b, m) = refine(level3(pyrDown(a), pyrDown(b), pyrDown(m)), a, b, m)
level1(a, b, m) = refine(level2(pyrDown(a), pyrDown(b), pyrDown(m)), a, b, m)
level0(a, b, m) = refine(level1(pyrDown(a), pyrDown(b), pyrDown(m)), a, b, m)
level0(in, in1, in2 / 255)
)";

constexpr const char* LETTERBOX = R"(
param side = 640
small = u8(scale(in, side / max(width(in), height(in)), INTER_LINEAR_AA))
x = side - width(small);  y = side - height(small)
pad(small, floor(x / 2), floor(y / 2), ceil(x / 2), ceil(y / 2), 114)
)";

using cv::oclfilters::Expr;

inline Expr kuwahara(const Expr& in, int radius) {
    const int count = (radius + 1) * (radius + 1);
    Expr best;
    Expr calmest = INFINITY;
    for (const cv::Point quadrant : {cv::Point(-1, -1), {1, -1}, {-1, 1}, {1, 1}}) {
        Expr colour, sum, squares;
        for (int i = 0; i < count; ++i) {
            const int dx = quadrant.x * (i % (radius + 1));
            const int dy = quadrant.y * (i / (radius + 1));
            const Expr light = gray(in).at(dx, dy);
            colour += in.at(dx, dy);
            sum += light;
            squares += light * light;
        }
        const Expr spread = squares - sum * sum / count;
        best = select(spread < calmest, colour, best);
        calmest = min(calmest, spread);
    }
    return best / count;
}

}  // namespace recipes
