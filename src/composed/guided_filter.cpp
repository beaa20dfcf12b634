#include "composed/recent_plans.hpp"
#include "core/native_depth.hpp"
#include "graph/formulas.hpp"
#include "opencv2/oclfilters/edges.hpp"
#include "run/run.hpp"

namespace cv::oclfilters {
namespace {

bool isSameImage(const Input& a, const Input& b) {
    return a.type() == b.type() && a.host.data == b.host.data && a.host.step[0] == b.host.step[0] &&
           a.device.u == b.device.u && a.device.offset == b.device.offset &&
           a.device.step[0] == b.device.step[0];
}

Mat asFloats(const Mat& image) {
    Mat floats;
    image.convertTo(floats, CV_32F);
    return floats;
}

}  // namespace

void guidedFilter(InputArray guide, InputArray src, OutputArray dst, int radius, double eps,
                  int dDepth) {
    const Arguments arguments("guidedFilter");
    const Input guiding = arguments.imageOfAnyDepth("guide", guide);
    const Input input = arguments.imageOfAnyDepth("src", src);
    arguments.checkType("guide", guiding.type(), guiding.channels() <= 4, "1 to 4 channels");
    arguments.checkSameSize("guide", guiding.size(), "src", input.size());
    checkGuidedRadius(arguments, radius);
    checkGuidedEps(arguments, eps);
    const int depth = dDepth < 0 ? input.depth() : CV_MAT_DEPTH(dDepth);
    if (!isNativeDepth(guiding.depth()) || !isNativeDepth(input.depth()) || !isNativeDepth(depth)) {
        // ximgproc computes in floats too.
        runOnHost(arguments, "this depth is converted to floats on the CPU", input, dst,
                  [&](const Mat& from, Mat& to) {
                      guidedFilter(asFloats(guiding.onHost()), asFloats(from), to, radius, eps);
                      to.convertTo(to, depth);
                  });
        return;
    }

    // An image that guides itself needs fewer box filters, and gives the same bytes.
    const std::vector<Input> inputs =
        isSameImage(guiding, input) ? std::vector{input} : std::vector{input, guiding};
    Recipe recipe{"guidedFilter", {}, depth, {1.0 * radius}, backendFor(dst)};
    for (const Input& image : inputs) {
        recipe.inputTypes.push_back(image.type());
    }
    const auto plan =
        recentPlan(std::move(recipe), [&](const Expr& epsilon, const Expr& /*second*/) {
            return guided(Expr::input(static_cast<int>(inputs.size()) - 1), Expr::input(), radius,
                          epsilon);
        });
    run(arguments, plan->sequence(std::vector(inputs.size(), input.size()), {eps, 0}), inputs, dst,
        BORDER_REFLECT | BORDER_ISOLATED);
}

}  // namespace cv::oclfilters
