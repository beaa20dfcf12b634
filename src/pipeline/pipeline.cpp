#include "opencv2/oclfilters/pipeline.hpp"

#include <map>
#include <mutex>

#include "graph/text.hpp"
#include "pipeline/bound.hpp"
#include "pipeline/parse/parser.hpp"
#include "pipeline/plan/plan.hpp"
#include "run/run.hpp"

namespace cv::oclfilters {

namespace {

const Size ANY_IMAGE(Arguments::MAX_IMAGE_SIDE, Arguments::MAX_IMAGE_SIDE);

}  // namespace

/// What all the copies of a pipeline share.
class Pipeline::Impl {
public:
    /// A list of results keeps their own depths. One alone takes that of the first input, unless it
    /// ends in s16, f16 or f32.
    Impl(Graph graph, bool isList) : graph_(std::move(graph)) {
        const Action& last = graph_.nodes[graph_.results.front()].action;
        keepsDepths_ =
            isList || last.op == Op::TO_HALF || (last.op == Op::TO_DEPTH && last.index > CV_16U);
    }

    [[nodiscard]] const Graph& graph() const { return graph_; }

    /// Drops what is given past the last input that the formula reads.
    template <class Each>
    [[nodiscard]] std::vector<Each> ofEachInput(const Arguments& arguments,
                                                std::vector<Each> given) const {
        if (static_cast<int>(given.size()) < graph_.inputs) {
            arguments.refuse(
                format("it has %zu of the %d images that the formula reads; pass a vector",
                       given.size(), graph_.inputs));
        }
        given.resize(graph_.inputs);
        return given;
    }

    void checkResult(const Arguments& arguments, int result) const {
        if (result < 0 || result >= static_cast<int>(graph_.results.size())) {
            arguments.refuse(
                format("result is %d; use 0 to %zu", result, graph_.results.size() - 1));
        }
    }

    const Plan& plan(const Arguments& arguments, std::vector<int> types, int ddepth = -1) const {
        types = ofEachInput(arguments, std::move(types));
        for (int i = 0; i < graph_.inputs; ++i) {
            if (const int depth = CV_MAT_DEPTH(types[i]); !isNative(depth)) {
                arguments.refuse(format(
                    "input %d has depth %s; a pipeline takes CV_8U, CV_16U, CV_16S or CV_32F", i,
                    depthToString(depth)));
            }
        }
        // Like imgproc, this takes a type such as CV_32FC3 for its depth.
        const int depth = ddepth >= 0    ? CV_MAT_DEPTH(ddepth)
                          : keepsDepths_ ? -1
                                         : CV_MAT_DEPTH(types.front());
        if (depth >= 0 && !isNative(depth) && depth != CV_16F) {
            arguments.refuse(format(
                "the output has depth %s; a pipeline gives CV_8U, CV_16U, CV_16S, CV_16F or CV_32F",
                depthToString(depth)));
        }
        const std::lock_guard lock(mutex_);
        return plans_.try_emplace({types, depth}, graph_, types, depth).first->second;
    }

    /// For a graph that keeps its size, whose operations are the same for any.
    [[nodiscard]] Sequence anySequence(const Plan& plan) const {
        return plan.sequence(std::vector(graph_.inputs, Size(1, 1)),
                             std::vector<double>(graph_.parameters.size()));
    }

private:
    static bool isNative(int depth) {
        return depth == CV_8U || depth == CV_16U || depth == CV_16S || depth == CV_32F;
    }

    Graph graph_;
    bool keepsDepths_;
    mutable std::mutex mutex_;
    mutable std::map<std::pair<std::vector<int>, int>, Plan> plans_;
};

BoundPipeline BoundPipeline::of(const Arguments& arguments, const Pipeline& pipeline,
                                const std::vector<Shape>& inputs, int ddepth) {
    const Pipeline::Impl& impl = *pipeline.impl_;
    std::vector<int> types;
    std::vector<Size> sizes;
    for (const Shape& input : inputs) {
        types.push_back(input.type);
        sizes.push_back(input.size);
    }
    const Plan& plan = impl.plan(arguments, std::move(types), ddepth);
    sizes = impl.ofEachInput(arguments, std::move(sizes));
    try {
        return {plan.sequence(sizes, pipeline.parameters_),
                plan.graph().needsSizes() ? BORDER_ISOLATED : 0};
    } catch (const ArgumentError&) {
        // The plan has its composites written out. The graph as it was given says it in the
        // caller's words.
        std::ignore = impl.graph().sized(sizes, pipeline.parameters_);
        throw;
    }
}

BoundPipeline BoundPipeline::of(const Arguments& arguments, const Pipeline& pipeline,
                                std::vector<Input>& inputs, int ddepth) {
    std::vector<Shape> shapes;
    shapes.reserve(inputs.size());
    for (const Input& input : inputs) {
        shapes.push_back({input.size(), input.type()});
    }
    BoundPipeline bound = of(arguments, pipeline, shapes, ddepth);
    inputs.erase(inputs.begin() + bound.sequence.inputs, inputs.end());
    return bound;
}

Pipeline::Pipeline(std::shared_ptr<const Impl> impl) : impl_(std::move(impl)) {
    for (const Graph::Parameter& parameter : impl_->graph().parameters) {
        parameters_.push_back(parameter.value);
    }
}

Pipeline::Pipeline() : Pipeline(Expr::input()) {}

Pipeline::Pipeline(const Expr& output)
    : Pipeline(std::make_shared<Impl>(Graph::of({output}), false)) {}

Pipeline::Pipeline(const std::vector<Expr>& results)
    : Pipeline(std::make_shared<Impl>(Graph::of(results), true)) {}

Pipeline Pipeline::parse(const String& text) {
    const Script script = parseScript(text);
    return Pipeline(std::make_shared<Impl>(Graph::of(script.results, script.parameters),
                                           script.results.size() > 1));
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
    BoundPipeline bound = BoundPipeline::of(arguments, *this, inputs, ddepth);
    run(arguments, std::move(bound.sequence), inputs, dst, borderType | bound.borderFlags);
}

int Pipeline::inputCount() const {
    return impl_->graph().inputs;
}

int Pipeline::resultCount() const {
    return static_cast<int>(impl_->graph().results.size());
}

Size Pipeline::outputSize(const std::vector<Size>& inputs, int result) const {
    const Arguments arguments("Pipeline::outputSize");
    impl_->checkResult(arguments, result);
    const std::vector<Size> sizes = impl_->ofEachInput(arguments, inputs);
    for (const Size size : sizes) {
        arguments.checkSize("an input", size, 1);
    }
    return impl_->graph().sized(sizes, parameters_).sizes[impl_->graph().results[result]];
}

int Pipeline::outputType(const std::vector<int>& types, int ddepth, int result) const {
    const Arguments arguments("Pipeline::outputType");
    impl_->checkResult(arguments, result);
    return impl_->plan(arguments, types, ddepth).resultType(result);
}

Size Pipeline::reach(const std::vector<int>& types) const {
    const Plan& plan = impl_->plan(Arguments("Pipeline::reach"), types);
    return plan.graph().reachesAnywhere() ? ANY_IMAGE : impl_->anySequence(plan).reach();
}

Size Pipeline::alignment(const std::vector<int>& types) const {
    const Plan& plan = impl_->plan(Arguments("Pipeline::alignment"), types);
    if (plan.graph().needsSizes()) {
        return ANY_IMAGE;
    }
    const Size steps = impl_->anySequence(plan).alignment();
    return {plan.uses(Op::COLUMN) ? ANY_IMAGE.width : steps.width,
            plan.uses(Op::ROW) ? ANY_IMAGE.height : steps.height};
}

String Pipeline::describe(const std::vector<int>& types) const {
    const Plan& plan = impl_->plan(Arguments("Pipeline::describe"), types);
    const std::string passes = plan.describe();
    if (plan.graph().reachesAnywhere()) {
        return (plan.graph().changesSize ? "changes size\n" : "reads whole images\n") + passes;
    }
    return format("reach %dx%d, alignment %dx%d\n", reach(types).width, reach(types).height,
                  alignment(types).width, alignment(types).height) +
           passes;
}

Size Pipeline::outputSize(Size input, int result) const {
    return outputSize(std::vector(inputCount(), input), result);
}

int Pipeline::outputType(const std::vector<int>& types, int ddepth) const {
    return outputType(types, ddepth, 0);
}

int Pipeline::outputType(int type, int ddepth) const {
    return outputType(type, ddepth, 0);
}

int Pipeline::outputType(int type, int ddepth, int result) const {
    return outputType(std::vector(inputCount(), type), ddepth, result);
}

Size Pipeline::reach(int type) const {
    return reach(std::vector(inputCount(), type));
}

Size Pipeline::alignment(int type) const {
    return alignment(std::vector(inputCount(), type));
}

String Pipeline::describe(int type) const {
    return describe(std::vector(inputCount(), type));
}

}  // namespace cv::oclfilters
