#pragma once

#include <functional>
#include <string>
#include <vector>

#include <opencv2/oclfilters.hpp>

namespace oclfilter {

/// The steps of a command line. Each is `name`, `name:arg,arg` or a formula.
class Steps {
public:
    /// One argument may hold a list, such as `gray gaussian:2`. Refuses a step with a mistake.
    explicit Steps(const std::vector<std::string>& arguments);

    /// For a gray or BGR image, with alpha if it has 2 or 4 channels. `white` is its full scale.
    [[nodiscard]] cv::oclfilters::Pipeline pipelineFor(cv::Size size, int type, double white) const;

private:
    using Expr = cv::oclfilters::Expr;

    struct Layers {
        Expr colour;
        Expr alpha;
    };

    /// Says what to do with a short step that changes the size. `apply` takes any value through it.
    using OnResizing = std::function<Layers(const Layers&, const std::string& formula,
                                            const std::function<Expr(const Expr&)>& apply)>;

    [[nodiscard]] Layers appliedTo(Layers layers, double white,
                                   const OnResizing& onResizing = {}) const;

    std::vector<std::string> steps_;
};

}  // namespace oclfilter
