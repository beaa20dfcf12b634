#include "plan.hpp"

#include "hidden_pixels.hpp"
#include "messages.hpp"
#include "text.hpp"

namespace oclfilter {
namespace {

using cv::oclfilters::Pipeline;

const std::string RESAMPLING = "fit|resize|resizeLike|scale|pyrDown|pyrUp";
const std::string REFRAMING = "crop|pad";
const std::string WARPS = "warpAffine|warpPerspective|straighten|sample";

bool isOneOf(const Step& step, const std::string& names) {
    return matches(step.name, "^(" + names + ")$");
}

bool calls(const Step& step, const std::string& names) {
    return step.mentions("(" + names + R"()\s*\()");
}

/// Whether it is a short step that moves pixels, and so can move their alpha alike.
bool moves(const Step& step) {
    return isOneOf(step, RESAMPLING + '|' + REFRAMING + '|' + WARPS);
}

Expr roundedTo(int depth, const Expr& value) {
    return depth == CV_8U    ? u8(value)
           : depth == CV_16U ? u16(value)
           : depth == CV_16S ? s16(value)
                             : f32(value);
}

/// Filters take their speed and accuracy from their argument's depth, which arithmetic loses.
Expr inDepth(int depth, const Expr& value) {
    return depth == CV_8U || depth == CV_16U ? roundedTo(depth, value) : value;
}

Expr scaled(const Expr& value, double factor) {
    return factor == 1 ? value : value * factor;
}

double nearestIn(int depth, double value) {
    const double number = std::isnan(value) ? 0 : std::rint(value);
    return depth == CV_8U    ? std::clamp<double>(number, 0, UCHAR_MAX)
           : depth == CV_16U ? std::clamp<double>(number, 0, USHRT_MAX)
           : depth == CV_16S ? std::clamp<double>(number, SHRT_MIN, SHRT_MAX)
                             : value;
}

class Planner {
public:
    Planner(const Steps& steps, const std::vector<Result>& inputs)
        : steps_(steps), first_(inputs.front().samples), placement_(inputs.front().placement) {
        for (const Result& input : inputs) {
            sizes_.push_back(input.size);
            types_.push_back(input.samples.type());
        }
        names_.insert(steps.values.begin(), steps.values.end());
        names_["white"] = first_.white;
        for (int i = 0; i < static_cast<int>(inputs.size()); ++i) {
            addInput(i, inputs[i]);
        }
    }

    Plan plan(int depth) {
        std::vector<Expr> values;
        for (auto step = steps_.all.begin(); step != steps_.all.end(); ++step) {
            if (hidesPixels() && !moves(*step) && (step == steps_.all.begin() || moves(step[-1]))) {
                fillHiddenPixels(step, std::find_if(step, steps_.all.end(), moves));
            }
            values = take(*step);
        }
        Plan plan{{}, {}, sizes_, types_};
        for (Expr& value : values) {
            plan.results.push_back(finish(value, depth, values.size() == 1));
        }
        plan.pipeline = pipelineOf(values);
        return plan;
    }

private:
    using StepIterator = std::vector<Step>::const_iterator;

    [[nodiscard]] bool hidesPixels() const { return first_.hasAlpha || first_.noData; }

    void addInput(int index, const Result& input) {
        const Samples& samples = input.samples;
        const Expr in = Expr::input(index);
        Expr colour = in;
        Expr alpha = samples.opaque;
        if (samples.hasAlpha) {
            colour = inDepth(samples.depth, samples.isRgb ? merge(in[0], in[1], in[2]) : in[0]);
            alpha = inDepth(samples.depth, in[samples.bands - 1]);
        }
        if (index == 0) {
            colour_ = colour;
            alpha_ = alpha;
            opaque_ = samples.opaque;
        } else {
            names_[cv::format("in%d", index)] = colour;
            names_[cv::format("alpha%d", index)] = scaled(alpha, first_.white / samples.opaque);
        }
        // A hole in any input of the first one's size is a hole in the result.
        if (samples.noData && !first_.hasAlpha && input.size == sizes_.front()) {
            const Expr isData = std::isnan(*samples.noData) ? !isnan(in) : in != *samples.noData;
            if (index == 0 || !first_.noData) {
                first_.noData = samples.noData;
                alpha_ = opaque_ = 1;
            }
            alpha_ = alpha_ * (samples.bands == first_.bands ? isData : inEveryChannel(isData));
            if (index > 0) {
                withHoles_[cv::format("in%d", index)] = isData;
            }
        }
    }

    [[nodiscard]] Pipeline pipelineOf(const std::vector<Expr>& values) const {
        Pipeline pipeline(values);
        for (const std::string& name : pipeline.parameters()) {
            if (const auto set = steps_.values.find(name); set != steps_.values.end()) {
                pipeline.set(name, set->second);
            }
        }
        return pipeline;
    }

    [[nodiscard]] int typeOf(const Expr& value) const {
        return pipelineOf({value}).outputType(types_, sizes_);
    }
    [[nodiscard]] int channelsOf(const Expr& value) const { return CV_MAT_CN(typeOf(value)); }
    [[nodiscard]] cv::Size sizeOf(const Expr& value) const {
        return pipelineOf({value}).outputSize(sizes_);
    }

    [[nodiscard]] bool hasOwnAlpha(const Expr& value) const {
        const int channels = channelsOf(value);
        return !first_.hasDataBands() && (channels == 2 || channels == 4);
    }

    [[nodiscard]] Expr inEveryChannel(const Expr& mask) const {
        Expr least = mask[0];
        for (int channel = 1, count = channelsOf(mask); channel < count; ++channel) {
            least = min(least, mask[channel]);
        }
        return least;
    }

    /// Each band of a map has holes of its own, until a step mixes the bands.
    [[nodiscard]] Expr alphaFor(const Expr& value) const {
        const int channels = channelsOf(alpha_);
        return channels == 1 || channels == channelsOf(value) ? alpha_ : inEveryChannel(alpha_);
    }

    [[nodiscard]] Names namesWith(const Expr& in, const Expr& alpha) const {
        Names names = names_;
        names["in"] = names["in0"] = in;
        names["alpha"] = scaled(alpha, first_.white / opaque_);
        return names;
    }

    void fillHiddenPixels(StepIterator begin, StepIterator end) {
        // Two further inputs stand for the picture so far, whose own reach is not asked for.
        std::vector<int> types = types_;
        types.insert(types.end(), {typeOf(colour_), typeOf(alpha_)});
        const auto count = static_cast<int>(types_.size());
        std::vector<Expr> values{Expr::input(count)};
        for (auto step = begin; step != end; ++step) {
            values = step->resultsWith(namesWith(values.front(), Expr::input(count + 1)),
                                       definitionsFor(*step, STATISTICS_AS_CONSTANTS));
        }
        const cv::Size reach = pipelineOf(values).reach(types);
        const auto filled = [&](const Expr& colour, const Expr& opacity) {
            return inDepth(CV_MAT_DEPTH(typeOf(colour)),
                           withoutHiddenColours(colour, opacity, reach));
        };
        if (reach != cv::Size()) {
            colour_ = filled(colour_, alpha_ / opaque_);
            for (const auto& [name, isData] : withHoles_) {
                names_[name] = filled(names_[name], isData);
            }
        }
    }

    static std::string definitionsFor(const Step& step, const char* definitions) {
        return calls(step, STATISTICS) ? definitions : "";
    }

    /// Applies a step to the picture so far, and returns its results.
    std::vector<Expr> take(const Step& step) {
        const Expr before = colour_;
        Names names = namesWith(colour_, alpha_);
        const auto apply = [&](const Expr& in) {
            return step.resultsWith(namesWith(in, alpha_)).front();
        };
        std::vector<Expr> values;
        if (!hidesPixels()) {
            values = step.resultsWith(names);
        } else if (!moves(step)) {
            names[SHOWN] = inEveryChannel(alpha_);
            values = step.resultsWith(names, definitionsFor(step, STATISTICS_OF_WHAT_SHOWS));
            movesColoursAlone_ = movesColoursAlone_ || calls(step, WARPS);
        } else if (isOneOf(step, REFRAMING) || (first_.hasAlpha && hasOwnAlpha(colour_))) {
            values = {apply(colour_)};
            // Whatever its colour, padding is opaque.
            alpha_ = opaque_ - apply(opaque_ - alpha_) + apply(0 * alpha_);
        } else {
            // Each colour counts as much as it shows.
            const Expr shown = apply(alpha_);
            values = {select(shown > 0, apply(select(alpha_ > 0, colour_ * alpha_, 0)) / shown, 0)};
            alpha_ = first_.hasAlpha ? shown : shown >= 0.5;
        }
        colour_ = values.front();
        // This finds the step's mistakes while they can be put down to it.
        inContext(step.label, [&] { return pipelineOf(values).outputType(types_, sizes_); });
        if (values.size() == 1) {
            alpha_ = hidesPixels() ? alphaFor(colour_) : alpha_;
            follow(step, before, colour_, placement_);
        } else {
            beforeLast_ = before;
        }
        return values;
    }

    /// Works out where a step has moved the pixels.
    void follow(const Step& step, const Expr& before, const Expr& after,
                Placement& placement) const {
        const cv::Size from = sizeOf(before);
        const cv::Size to = sizeOf(after);
        const Groups corner = groupsOf(step.formula, R"(^\w+\(in,\s*(\d+)\s*,\s*(\d+)\s*,)");
        if (isOneOf(step, REFRAMING) && !corner.empty()) {
            placement.shift(cv::Point2d(std::stod(corner[1]), std::stod(corner[2])) *
                            (step.name == "crop" ? 1 : -1));
        } else if (step.name == "pyrDown") {
            // Its first pixel is centred on the first one of its source.
            placement.shift({-0.5, -0.5});
            placement.resample({2, 2}, {1, 1});
        } else if (calls(step, REFRAMING + '|' + WARPS)) {
            placement.knowsOrigin = false;
            placement.knowsStep =
                placement.knowsStep && (from == to || !calls(step, RESAMPLING + '|' + WARPS));
        } else {
            placement.resample(from, to);
        }
    }

    /// The depth that a formula asks for by how it ends, or -1.
    [[nodiscard]] int ownDepthOf(const Expr& value) const {
        if (const int depth = CV_MAT_DEPTH(typeOf(value)); depth != CV_32F) {
            return depth == CV_16F ? CV_32F : depth;
        }
        // Alone, a result is 32F only if it ends in f32, or if the input is.
        return CV_MAT_DEPTH(Pipeline(value).outputType(types_, sizes_)) == CV_32F ? CV_32F : -1;
    }

    /// Chooses the depth and the range of a result, and scales the value to them.
    void convert(Expr& value, int chosen, bool isAlone, Result& result) const {
        Samples& samples = result.samples;
        int own = ownDepthOf(value);
        // In the library too, a last u8 or u16 only rounds a lone result.
        if (own == first_.depth || (isAlone && chosen < 0 && (own == CV_8U || own == CV_16U))) {
            own = -1;
        }
        result.hasChosenDepth = chosen >= 0 || own >= 0;
        const auto setDepth = [&](int depth) {
            samples.depth = depth;
            const bool isUnsigned = depth == CV_8U || depth == CV_16U;
            samples.white = isUnsigned ? nearestIn(depth, INFINITY) : samples.white;
            samples.opaque = depth == CV_32F ? 1 : samples.white;
            samples.isLinear = samples.isLinear && !isUnsigned;
        };
        if (own >= 0) {
            setDepth(own);
        }
        if (chosen >= 0) {
            const Samples before = samples;
            setDepth(chosen);
            value = scaled(before.isLinear && !samples.isLinear ? toSrgb(value) : value,
                           samples.white / before.white);
        }
    }

    /// Makes a value what is saved, with its alpha or its holes.
    Result finish(Expr& value, int depth, bool isAlone) const {
        Result result{sizeOf(value), first_, placement_};
        if (!isAlone) {
            follow(steps_.all.back(), beforeLast_, value, result.placement);
        }
        Samples& samples = result.samples;
        const bool bringsAlpha = hasOwnAlpha(value) && !first_.noData;
        convert(value, depth, isAlone, result);
        samples.bands = channelsOf(value);
        samples.isRgb = first_.hasDataBands() && samples.bands == first_.bands
                            ? first_.isRgb
                            : samples.bands == 3 || (bringsAlpha && samples.bands == 4);
        samples.hasAlpha = bringsAlpha || (first_.hasAlpha && !samples.hasDataBands());
        if (bringsAlpha) {
            samples.opaque = samples.white;
        } else if (hidesPixels()) {
            checkThatAlphaFollows(result.size);
            if (first_.hasAlpha) {
                value = merge(value, scaled(alpha_, samples.opaque / opaque_));
                ++samples.bands;
            } else {
                samples.noData = nearestIn(samples.depth, *first_.noData);
                value = withHoles(value, samples);
            }
        }
        value = roundedTo(samples.depth, value);
        return result;
    }

    [[nodiscard]] Expr withHoles(Expr value, const Samples& samples) const {
        const double hole = *samples.noData;
        // A result that happens to be the no-data value would read as a hole.
        if (samples.depth != CV_32F) {
            value = select(roundedTo(samples.depth, value) == hole, hole > 0 ? hole - 1 : hole + 1,
                           value);
        }
        return select(alphaFor(value) > 0, value, hole);
    }

    void checkThatAlphaFollows(cv::Size size) const {
        const std::string what = first_.hasAlpha ? "alpha" : "holes";
        const std::string otherwise = first_.hasAlpha ? "" : ", or give --no-data none";
        if (movesColoursAlone_) {
            throw std::runtime_error("a formula warps the colours but not the " + what +
                                     "; use a step such as sample:col+2,row, which warps both" +
                                     otherwise);
        }
        if (size != sizeOf(alpha_)) {
            throw std::runtime_error("a formula changes the size but not the " + what +
                                     "; use a step such as scale:0.5, which changes both" +
                                     otherwise);
        }
    }

    const Steps& steps_;
    Samples first_;
    std::vector<cv::Size> sizes_;
    std::vector<int> types_;
    Names names_;
    Names withHoles_;  ///< Where the further inputs that have holes have data.

    // The picture so far. Holes count as an alpha of 0 or 1.
    Expr colour_;
    Expr alpha_;
    double opaque_ = 1;
    Placement placement_;
    Expr beforeLast_;
    bool movesColoursAlone_ = false;
};

}  // namespace

Plan Plan::of(const Steps& steps, const std::vector<Result>& inputs, int depth) {
    return Planner(steps, inputs).plan(depth);
}

}  // namespace oclfilter
