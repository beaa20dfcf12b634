#include "opencv2/oclfilters/pipeline.hpp"

#include <list>
#include <mutex>

#include <opencv2/core/ocl.hpp>

#include "core/native_depth.hpp"
#include "graph/text.hpp"
#include "pipeline/bound.hpp"
#include "pipeline/parse/script.hpp"
#include "pipeline/plan/plan.hpp"
#include "run/run.hpp"

namespace cv::oclfilters {

namespace {

const Size ANY_IMAGE(Arguments::MAX_IMAGE_SIDE, Arguments::MAX_IMAGE_SIDE);
/// This size is assumed when a query gives none, and a sigma or a window depends on the size.
const Size USUAL_IMAGE(1920, 1080);

}  // namespace

/// What all the copies of a pipeline share.
class Pipeline::Impl {
public:
    /// A list of results keeps their own depths. A single result takes the depth of the first
    /// input, unless it ends in s16, f16 or f32.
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
            arguments.refuse(format(
                "it has %zu of the %d images that the formula reads; pass a vector of them all",
                given.size(), graph_.inputs));
        }
        given.resize(graph_.inputs);
        return given;
    }

    [[nodiscard]] size_t numberOf(const char* function, const String& parameter) const {
        const std::vector<String> names = parameterNames();
        const auto found = std::find(names.begin(), names.end(), parameter);
        if (found == names.end()) {
            const std::string nearest = suggestion(parameter, names);
            Arguments(function).refuse("there is no parameter " + inQuotes(parameter) +
                                       (names.empty()     ? "; declare it with param"
                                        : nearest.empty() ? " among " + bracketed(names)
                                                          : nearest));
        }
        return found - names.begin();
    }

    [[nodiscard]] std::vector<String> parameterNames() const {
        std::vector<String> names;
        names.reserve(graph_.parameters.size());
        for (const Graph::Parameter& parameter : graph_.parameters) {
            names.push_back(parameter.name);
        }
        return names;
    }

    void checkResult(const Arguments& arguments, int result) const {
        if (result < 0 || result >= static_cast<int>(graph_.results.size())) {
            arguments.refuse(
                format("result is %d; use 0 to %zu", result, graph_.results.size() - 1));
        }
    }

    [[nodiscard]] Graph settled(const std::vector<Size>& sizes,
                                const std::vector<double>& parameters) const {
        return graph_.hasLateCalls() ? graph_.settled(sizes, parameters) : graph_;
    }

    [[nodiscard]] std::vector<Size> usualSizes() const {
        std::vector<Size> sizes(graph_.inputs, USUAL_IMAGE);
        return sizes;
    }

    [[nodiscard]] std::vector<Size> checked(const Arguments& arguments,
                                            std::vector<Size> sizes) const {
        sizes = ofEachInput(arguments, std::move(sizes));
        for (const Size size : sizes) {
            arguments.checkSize("an input", size, 1);
        }
        return sizes;
    }

    /// It reads the sizes only if a sigma or a window depends on them.
    std::shared_ptr<const Plan> plan(const Arguments& arguments, std::vector<int> types,
                                     const std::vector<Size>& sizes,
                                     const std::vector<double>& parameters, int ddepth = -1,
                                     Backend backend = BACKEND_OPENCL) const {
        types = ofEachInput(arguments, std::move(types));
        for (int i = 0; i < graph_.inputs; ++i) {
            if (const int depth = CV_MAT_DEPTH(types[i]); !isNativeDepth(depth)) {
                arguments.refuse(format(
                    "input %d has depth %s; a pipeline takes CV_8U, CV_16U, CV_16S or CV_32F", i,
                    depthToString(depth)));
            }
        }
        // Like imgproc, this takes a type such as CV_32FC3 for its depth.
        const int depth = ddepth >= 0    ? CV_MAT_DEPTH(ddepth)
                          : keepsDepths_ ? -1
                                         : CV_MAT_DEPTH(types.front());
        if (depth >= 0 && !isNativeDepth(depth) && depth != CV_16F) {
            arguments.refuse(format(
                "the output has depth %s; a pipeline gives CV_8U, CV_16U, CV_16S, CV_16F or CV_32F",
                depthToString(depth)));
        }
        Key key{types, depth, backend, graph_.sizesSteer ? sizes : std::vector<Size>(), {}};
        for (const int parameter : graph_.steeringParameters) {
            std::get<std::vector<double>>(key).push_back(parameters[parameter]);
        }
        const std::lock_guard lock(mutex_);
        const auto known = std::find_if(plans_.begin(), plans_.end(),
                                        [&](const auto& entry) { return entry.first == key; });
        if (known != plans_.end()) {
            plans_.splice(plans_.begin(), plans_, known);
        } else {
            plans_.emplace_front(std::move(key), std::make_shared<Plan>(settled(sizes, parameters),
                                                                        types, depth, backend));
            plans_.resize(std::min(plans_.size(), KEPT_PLANS));
        }
        return plans_.front().second;
    }

    /// The passes of a plan that keeps the image's size, which are the same for any size.
    [[nodiscard]] Sequence anySequence(const Plan& plan) const {
        return plan.sequence(std::vector(graph_.inputs, Size(1, 1)),
                             std::vector<double>(graph_.parameters.size()));
    }

private:
    /// The types, the output's depth, the backend, and the sizes and values that late calls read.
    using Key = std::tuple<std::vector<int>, int, Backend, std::vector<Size>, std::vector<double>>;
    /// A parameter that sets a sigma needs a plan for each of its values.
    static constexpr size_t KEPT_PLANS = 32;

    Graph graph_;
    bool keepsDepths_;
    mutable std::mutex mutex_;
    mutable std::list<std::pair<Key, std::shared_ptr<const Plan>>> plans_;  ///< The newest first.
};

BoundPipeline BoundPipeline::of(const Arguments& arguments, const Pipeline& pipeline,
                                const std::vector<Shape>& inputs, int ddepth, Backend backend) {
    const Pipeline::Impl& impl = *pipeline.impl_;
    std::vector<int> types;
    std::vector<Size> sizes;
    for (const Shape& input : inputs) {
        types.push_back(input.type);
        sizes.push_back(input.size);
    }
    sizes = impl.ofEachInput(arguments, std::move(sizes));
    const auto plan =
        impl.plan(arguments, std::move(types), sizes, pipeline.parameters_, ddepth, backend);
    try {
        return {plan->sequence(sizes, pipeline.parameters_),
                plan->graph().needsSizes() ? BORDER_ISOLATED : 0};
    } catch (const ArgumentError&) {
        // The plan has its composites written out. Sizing the original graph throws the same
        // refusal in the caller's own words.
        std::ignore = impl.settled(sizes, pipeline.parameters_).sized(sizes, pipeline.parameters_);
        throw;
    }
}

BoundPipeline BoundPipeline::of(const Arguments& arguments, const Pipeline& pipeline,
                                std::vector<Input>& inputs, int ddepth, Backend backend) {
    std::vector<Shape> shapes;
    shapes.reserve(inputs.size());
    for (const Input& input : inputs) {
        shapes.push_back({input.size(), input.type()});
    }
    BoundPipeline bound = of(arguments, pipeline, shapes, ddepth, backend);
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
    const Script script = Script::of(text);
    return Pipeline(std::make_shared<Impl>(Graph::of(script.results, script.parameters),
                                           script.results.size() > 1));
}

void Pipeline::set(const String& parameter, double value) {
    parameters_[impl_->numberOf("Pipeline::set", parameter)] = value;
}

double Pipeline::get(const String& parameter) const {
    return parameters_[impl_->numberOf("Pipeline::get", parameter)];
}

std::vector<String> Pipeline::parameters() const {
    return impl_->parameterNames();
}

void Pipeline::prepare(const std::vector<Size>& sizes, const std::vector<int>& types, int ddepth,
                       int borderType) const {
    const Arguments arguments("Pipeline::prepare");
    if (sizes.size() != types.size()) {
        arguments.refuse(
            format("there are %zu sizes and %zu types; pass one of each for every input",
                   sizes.size(), types.size()));
    }
    std::vector<UMat> blanks;
    for (size_t i = 0; i < impl_->ofEachInput(arguments, sizes).size(); ++i) {
        arguments.checkSize("an input", sizes[i], CV_MAT_CN(types[i]));
    }
    // Some drivers compile a kernel only when it first runs, so nothing less than a run will do.
    for (int i = 0; i < inputCount() && ocl::useOpenCL(); ++i) {
        Mat(Mat::zeros(sizes[i], types[i])).copyTo(blanks.emplace_back());
    }
    if (std::vector<UMat> results; !blanks.empty()) {
        apply(blanks, results, ddepth, borderType);
        finish();
    }
}

void Pipeline::prepare(Size size, int type, int ddepth, int borderType) const {
    prepare(std::vector(inputCount(), size), std::vector(inputCount(), type), ddepth, borderType);
}

void Pipeline::apply(InputArrayOfArrays src, OutputArray dst, int ddepth, int borderType) const {
    const Arguments arguments("Pipeline::apply");
    std::vector<Input> inputs = arguments.images("src", src);
    BoundPipeline bound = BoundPipeline::of(arguments, *this, inputs, ddepth, backendFor(dst));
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
    const std::vector<Size> sizes = impl_->checked(arguments, inputs);
    const Graph graph = impl_->settled(sizes, parameters_);
    return graph.sized(sizes, parameters_).sizes[graph.results[result]];
}

int Pipeline::outputType(const std::vector<int>& types, const std::vector<Size>& sizes, int ddepth,
                         int result) const {
    const Arguments arguments("Pipeline::outputType");
    impl_->checkResult(arguments, result);
    return impl_->plan(arguments, types, impl_->checked(arguments, sizes), parameters_, ddepth)
        ->resultType(result);
}

Size Pipeline::reach(const std::vector<int>& types) const {
    if (impl_->graph().sizesSteer) {
        return ANY_IMAGE;
    }
    const auto plan = impl_->plan(Arguments("Pipeline::reach"), types, {}, parameters_);
    return plan->graph().reachesAnywhere() ? ANY_IMAGE : impl_->anySequence(*plan).reach();
}

Size Pipeline::alignment(const std::vector<int>& types) const {
    if (impl_->graph().sizesSteer) {
        return ANY_IMAGE;
    }
    const auto plan = impl_->plan(Arguments("Pipeline::alignment"), types, {}, parameters_);
    if (plan->graph().needsSizes()) {
        return ANY_IMAGE;
    }
    const Size steps = impl_->anySequence(*plan).alignment();
    return {plan->uses(Op::COLUMN) ? ANY_IMAGE.width : steps.width,
            plan->uses(Op::ROW) ? ANY_IMAGE.height : steps.height};
}

String Pipeline::describe(const std::vector<int>& types, const std::vector<Size>& sizes) const {
    const Arguments arguments("Pipeline::describe");
    const std::vector<Size> taken =
        sizes.empty() ? impl_->usualSizes() : impl_->checked(arguments, sizes);
    const auto plan = impl_->plan(arguments, types, taken, parameters_);
    const Graph& graph = plan->graph();
    // The formula may refuse USUAL_IMAGE, so that size is not passed for one that changes size or
    // reads whole images.
    const std::string passes =
        plan->describe(graph.reachesAnywhere() && sizes.empty() ? sizes : taken, parameters_);
    if (graph.reachesAnywhere()) {
        return (graph.changesSize ? "changes size\n" : "reads whole images\n") + passes;
    }
    return format("reach %dx%d, alignment %dx%d\n", reach(types).width, reach(types).height,
                  alignment(types).width, alignment(types).height) +
           passes;
}

String Pipeline::describe(const std::vector<int>& types) const {
    return describe(types, {});
}

int Pipeline::outputType(const std::vector<int>& types, int ddepth, int result) const {
    return outputType(types, impl_->usualSizes(), ddepth, result);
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
