#include "opencv2/oclfilters/pipeline.hpp"

#include <map>
#include <mutex>

#include "graph/text.hpp"
#include "pipeline/bound.hpp"
#include "pipeline/parse/parser.hpp"
#include "pipeline/plan/plan.hpp"
#include "run/run.hpp"

namespace cv::oclfilters {

/// What all the copies of a pipeline share.
class Pipeline::Impl {
public:
    explicit Impl(Graph graph) : graph_(std::move(graph)) {}

    [[nodiscard]] const Graph& graph() const { return graph_; }

    /// Ignores the types past the last input that the formula reads.
    const Plan& plan(const Arguments& arguments, std::vector<int> types, int ddepth = -1) const {
        if (static_cast<int>(types.size()) < graph_.inputs) {
            arguments.refuse(
                format("it has %zu of the %d images that the formula reads; pass a vector",
                       types.size(), graph_.inputs));
        }
        types.resize(graph_.inputs);
        for (int i = 0; i < graph_.inputs; ++i) {
            if (!isNative(CV_MAT_DEPTH(types[i]))) {
                refuseDepth(arguments, format("input %d", i), CV_MAT_DEPTH(types[i]));
            }
        }
        const int depth = arguments.outputDepth(ddepth, CV_MAT_DEPTH(types.front()));
        if (!isNative(depth)) {
            refuseDepth(arguments, "the output", depth);
        }
        const std::lock_guard lock(mutex_);
        return plans_.try_emplace({types, depth}, graph_, types, depth).first->second;
    }

private:
    static bool isNative(int depth) {
        return depth == CV_8U || depth == CV_16U || depth == CV_16S || depth == CV_32F;
    }

    [[noreturn]] static void refuseDepth(const Arguments& arguments, const String& image,
                                         int depth) {
        arguments.refuse(format("%s has depth %s; a pipeline takes CV_8U, CV_16U, CV_16S or CV_32F",
                                image.c_str(), depthToString(depth)));
    }

    Graph graph_;
    mutable std::mutex mutex_;
    mutable std::map<std::pair<std::vector<int>, int>, Plan> plans_;
};

BoundPipeline BoundPipeline::of(const Arguments& arguments, const Pipeline& pipeline,
                                std::vector<int> types, int ddepth) {
    const Plan& plan = pipeline.impl_->plan(arguments, std::move(types), ddepth);
    return {plan.operation(pipeline.parameters_),
            static_cast<size_t>(pipeline.impl_->graph().inputs)};
}

BoundPipeline BoundPipeline::of(const Arguments& arguments, const Pipeline& pipeline,
                                std::vector<Input>& inputs, int ddepth) {
    std::vector<int> types(inputs.size());
    std::transform(inputs.begin(), inputs.end(), types.begin(), std::mem_fn(&Input::type));
    BoundPipeline bound = of(arguments, pipeline, std::move(types), ddepth);
    inputs.erase(inputs.begin() + bound.inputCount, inputs.end());
    return bound;
}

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
    const auto bound = BoundPipeline::of(arguments, *this, inputs, ddepth);
    run(arguments, bound.operation, inputs, dst, borderType);
}

int Pipeline::outputType(const std::vector<int>& types, int ddepth) const {
    return impl_->plan(Arguments("Pipeline::outputType"), types, ddepth)
        .operation(parameters_)
        .outputType();
}

Size Pipeline::reach(const std::vector<int>& types) const {
    return impl_->plan(Arguments("Pipeline::reach"), types).operation(parameters_).reach();
}

Size Pipeline::alignment(const std::vector<int>& types) const {
    const Plan& plan = impl_->plan(Arguments("Pipeline::alignment"), types);
    const Size steps = plan.operation(parameters_).alignment();
    return {plan.uses(Op::COLUMN) ? Arguments::MAX_IMAGE_SIDE : steps.width,
            plan.uses(Op::ROW) ? Arguments::MAX_IMAGE_SIDE : steps.height};
}

String Pipeline::describe(const std::vector<int>& types) const {
    const std::string passes = impl_->plan(Arguments("Pipeline::describe"), types).describe();
    return format("reach %dx%d, alignment %dx%d\n", reach(types).width, reach(types).height,
                  alignment(types).width, alignment(types).height) +
           passes;
}

int Pipeline::outputType(int type, int ddepth) const {
    return outputType(std::vector(impl_->graph().inputs, type), ddepth);
}

Size Pipeline::reach(int type) const {
    return reach(std::vector(impl_->graph().inputs, type));
}

Size Pipeline::alignment(int type) const {
    return alignment(std::vector(impl_->graph().inputs, type));
}

String Pipeline::describe(int type) const {
    return describe(std::vector(impl_->graph().inputs, type));
}

}  // namespace cv::oclfilters
