#include "opencv2/oclfilters/pipeline.hpp"

#include <map>
#include <mutex>

#include "pipeline/parser.hpp"
#include "pipeline/plan.hpp"
#include "pipeline/text.hpp"
#include "run/run.hpp"

namespace cv::oclfilters {

/// What all the copies of a pipeline share.
class Pipeline::Impl {
public:
    explicit Impl(Graph graph) : graph_(std::move(graph)) {}

    [[nodiscard]] const Graph& graph() const { return graph_; }

    const Plan& plan(const Arguments& arguments, const std::vector<int>& inputTypes,
                     int outputDepth) const {
        for (const int type : inputTypes) {
            checkDepth(arguments, "an input", CV_MAT_DEPTH(type));
        }
        checkDepth(arguments, "the output", outputDepth);
        const std::lock_guard lock(mutex_);
        return plans_.try_emplace({inputTypes, outputDepth}, graph_, inputTypes, outputDepth)
            .first->second;
    }

    const Plan& plan(const char* function, int type) const {
        return plan(Arguments(function), std::vector<int>(graph_.inputs, type), CV_MAT_DEPTH(type));
    }

private:
    static void checkDepth(const Arguments& arguments, const char* image, int depth) {
        if (depth != CV_8U && depth != CV_16U && depth != CV_16S && depth != CV_32F) {
            arguments.refuse(
                format("%s has depth %s; a pipeline takes CV_8U, CV_16U, CV_16S or CV_32F", image,
                       depthToString(depth)));
        }
    }

    Graph graph_;
    mutable std::mutex mutex_;
    mutable std::map<std::pair<std::vector<int>, int>, Plan> plans_;
};

Pipeline::Pipeline(std::shared_ptr<const Impl> impl) : impl_(std::move(impl)) {
    for (const Graph::Parameter& parameter : impl_->graph().parameters) {
        parameters_.push_back(parameter.value);
    }
}

Pipeline::Pipeline() : Pipeline(Expr::input()) {}

Pipeline::Pipeline(const Expr& output) : Pipeline(std::make_shared<Impl>(Graph::of(output))) {}

Pipeline Pipeline::parse(const String& text) {
    const Script script = parseScript(text);
    return Pipeline(std::make_shared<Impl>(Graph::of(script.output, script.parameters)));
}

void Pipeline::set(const String& parameter, double value) {
    std::vector<std::string> names;
    for (const Graph::Parameter& known : impl_->graph().parameters) {
        if (known.name == parameter) {
            parameters_[names.size()] = value;
            return;
        }
        names.push_back(known.name);
    }
    Arguments("Pipeline::set")
        .refuse("there is no parameter " + inQuotes(parameter) +
                (names.empty() ? "; declare it with param"
                               : "; the nearest is " + inQuotes(nearestName(parameter, names))));
}

void Pipeline::apply(InputArrayOfArrays src, OutputArray dst, int ddepth, int borderType) const {
    const Arguments arguments("Pipeline::apply");
    std::vector<Input> inputs = arguments.images("src", src);
    const int needed = impl_->graph().inputs;
    if (static_cast<int>(inputs.size()) < needed) {
        arguments.refuse(
            format("src has %zu of the %d images that the formula reads; pass a vector",
                   inputs.size(), needed));
    }
    inputs.erase(inputs.begin() + needed, inputs.end());
    std::vector<int> types(needed);
    std::transform(inputs.begin(), inputs.end(), types.begin(), std::mem_fn(&Input::type));
    const Plan& plan = impl_->plan(arguments, types, arguments.outputDepth(ddepth, inputs.front()));
    run(arguments, plan.operation(parameters_), inputs, dst, borderType);
}

Size Pipeline::reach(int type) const {
    return impl_->plan("Pipeline::reach", type).operation(parameters_).reach();
}

Size Pipeline::alignment(int type) const {
    const Plan& plan = impl_->plan("Pipeline::alignment", type);
    const Size steps = plan.operation(parameters_).alignment();
    return {plan.uses(Op::COLUMN) ? Arguments::MAX_IMAGE_SIDE : steps.width,
            plan.uses(Op::ROW) ? Arguments::MAX_IMAGE_SIDE : steps.height};
}

String Pipeline::describe(int type) const {
    const std::string passes = impl_->plan("Pipeline::describe", type).describe();
    return format("reach %dx%d, alignment %dx%d\n", reach(type).width, reach(type).height,
                  alignment(type).width, alignment(type).height) +
           passes;
}

}  // namespace cv::oclfilters
