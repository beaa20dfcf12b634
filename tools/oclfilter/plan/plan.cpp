#include "plan/plan.hpp"

#include "messages.hpp"
#include "plan/finishing.hpp"
#include "plan/geometry.hpp"
#include "plan/hidden_pixels.hpp"
#include "text.hpp"

namespace oclfilter {
namespace {

/// Takes the picture through the steps, with its alpha beside it. Holes count as an alpha of 0.
class Planner {
public:
    Planner(const Steps& steps, const std::vector<Result>& inputs)
        : steps_(steps),
          shapes_{{}, {}, steps.values},
          first_(inputs.front().samples),
          names_(steps.values.begin(), steps.values.end()),
          placement_(inputs.front().placement) {
        for (const Result& input : inputs) {
            shapes_.sizes.push_back(input.size);
            shapes_.types.push_back(input.samples.type());
        }
        names_["white"] = first_.white;
        for (int i = 0; i < static_cast<int>(inputs.size()); ++i) {
            addInput(i, inputs[i]);
        }
    }

    Plan plan(int depth) {
        std::vector<Expr> values;
        cv::Size sizeBefore;
        for (auto step = steps_.all.begin(); step != steps_.all.end(); ++step) {
            if (!values.empty()) {
                placement_ = placedAfter(step[-1], sizeBefore, shapes_.sizeOf(colour_), placement_);
            }
            sizeBefore = shapes_.sizeOf(colour_);
            if (hidesPixels() && !moves(*step) && (values.empty() || moves(step[-1]))) {
                fillHiddenPixels(step, std::find_if(step, steps_.all.end(), moves));
            }
            values = take(*step);
        }
        Plan plan{{}, {}, shapes_.sizes, shapes_.types};
        for (Expr& value : values) {
            const cv::Size size = shapes_.sizeOf(value);
            plan.results.push_back(
                {size, first_, placedAfter(steps_.all.back(), sizeBefore, size, placement_)});
            finish(value, depth, values.size() == 1, plan.results.back());
        }
        plan.pipeline = shapes_.pipelineOf(values);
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
        if (!samples.noData || input.size != shapes_.sizes.front()) {
            return;
        }
        const Expr isData = !shapes_.holesIn(colour, *samples.noData, samples.isRgb);
        if (!first_.hasAlpha && (index == 0 || !first_.noData)) {
            first_.noData = samples.noData;
            alpha_ = opaque_ = 1;
        }
        alpha_ = alpha_ * shapes_.maskFor(colour_, isData);
        if (index > 0) {
            withHoles_[cv::format("in%d", index)] = isData;
        }
    }

    [[nodiscard]] bool hasOwnAlpha(const Expr& value) const {
        const int channels = shapes_.channelsOf(value);
        return !first_.hasDataBands() && (channels == 2 || channels == 4) &&
               (first_.hasAlpha || !first_.noData);
    }

    [[nodiscard]] Names namesFor(const Step& step, const Expr& in, const Expr& alpha,
                                 const Shapes& shapes) const {
        const int depth = shapes.depthOf(in);
        const bool needsIntegers =
            step.isOneOf("cvtColor|clahe|equalize|canny|adaptiveThreshold") ||
            (!step.name.empty() && step.calls("otsu|triangle"));
        Names names = names_;
        names["in"] = names["in0"] =
            needsIntegers && depth == CV_32F ? inDepth(first_.depth, in) : in;
        names["alpha"] = scaled(alpha, first_.white / opaque_);
        names[WHITE_SO_FAR] = depth == CV_8U ? 255 : first_.white;
        return names;
    }

    /// Prepares the picture for these steps, none of which moves pixels.
    void fillHiddenPixels(StepIterator begin, StepIterator end) {
        // To learn how far these steps alone read, apply them to two new inputs.
        Shapes trial = shapes_;
        const auto count = static_cast<int>(trial.types.size());
        trial.types.insert(trial.types.end(), {shapes_.typeOf(colour_), shapes_.typeOf(alpha_)});
        trial.sizes.resize(count + 2, shapes_.sizeOf(colour_));
        std::vector<Expr> values{Expr::input(count)};
        for (auto step = begin; step != end; ++step) {
            values = apply(*step, namesFor(*step, values.front(), Expr::input(count + 1), trial),
                           trial, STATISTICS_AS_CONSTANTS);
        }
        const cv::Size reach = trial.pipelineOf(values).reach(trial.types);
        const auto filled = [&](const Expr& colour, const Expr& opacity) {
            return inDepth(shapes_.depthOf(colour), withoutHiddenColours(colour, opacity, reach));
        };
        if (reach != cv::Size()) {
            colour_ = filled(colour_, alpha_ / opaque_);
            for (const auto& [name, isData] : withHoles_) {
                names_[name] = filled(names_[name], isData);
            }
        }
    }

    /// Checks the types too, while a mistake can still be put down to this step.
    static std::vector<Expr> apply(const Step& step, const Names& names, const Shapes& shapes,
                                   const char* statistics = "") {
        std::vector<Expr> values =
            step.resultsWith(names, step.calls(STATISTICS) ? statistics : "");
        try {
            std::ignore = shapes.pipelineOf(values).outputType(shapes.types, shapes.sizes);
        } catch (const cv::Exception& error) {
            // Rounding alone would saturate a picture of another range.
            throw std::runtime_error(step.label + ": " +
                                     replaced(causeOf(error), R"(round it with u8\(x\).*)",
                                              "give it u8(x * 255 / white), or put the step 'u8(in "
                                              "* 255 / white)' before it"));
        }
        return values;
    }

    /// Applies a step to the picture so far, and returns its results.
    std::vector<Expr> take(const Step& step) {
        Names names = namesFor(step, colour_, alpha_, shapes_);
        const auto moved = [&](const Expr& in) {
            return apply(step, namesFor(step, in, alpha_, shapes_), shapes_).front();
        };
        std::vector<Expr> values;
        if (!hidesPixels()) {
            values = apply(step, names, shapes_);
        } else if (!moves(step)) {
            names[SHOWN] = shapes_.inEveryChannel(alpha_);
            values = apply(step, names, shapes_, STATISTICS_OF_WHAT_SHOWS);
            movesColoursAlone_ = movesColoursAlone_ || callsAWarp(step);
            alpha_ = values.size() == 1 ? shapes_.maskFor(values.front(), alpha_) : alpha_;
        } else if (reframes(step) || hasOwnAlpha(colour_)) {
            values = {moved(colour_)};
            // Whatever its colour, padding is opaque.
            alpha_ = opaque_ - moved(opaque_ - alpha_) + moved(0 * alpha_);
        } else {
            // Each colour is weighted by its opacity.
            const Expr shown = moved(alpha_);
            values = {select(shown > 0, moved(select(alpha_ > 0, colour_ * alpha_, 0)) / shown, 0)};
            alpha_ = first_.hasAlpha ? shown : shown >= 0.5;
        }
        colour_ = values.front();
        return values;
    }

    /// Turns a value into what is saved, with its alpha or its holes.
    void finish(Expr& value, int depth, bool isAlone, Result& result) const {
        const Finishing finishing{steps_, shapes_, first_};
        Samples& samples = result.samples;
        const bool bringsAlpha = hasOwnAlpha(value);
        finishing.convert(value, depth, isAlone, result);
        samples.bands = shapes_.channelsOf(value);
        samples.isRgb = first_.hasDataBands() && samples.bands == first_.bands
                            ? first_.isRgb
                            : samples.bands == 3 || (bringsAlpha && samples.bands == 4);
        samples.hasAlpha = bringsAlpha || (first_.hasAlpha && samples.bands <= 3);
        if (bringsAlpha) {
            samples.opaque = samples.white;
        } else if (first_.hasAlpha) {
            checkThatAlphaFollows(result.size);
            value = merge(value, scaled(alpha_, samples.opaque / opaque_));
            ++samples.bands;
        } else if (first_.noData) {
            checkThatAlphaFollows(result.size);
            finishing.addHoles(value, alpha_, samples);
        }
        value = roundedTo(samples.depth, value);
    }

    void checkThatAlphaFollows(cv::Size size) const {
        const std::string what = first_.hasAlpha ? "alpha" : "holes";
        const std::string otherwise = first_.hasAlpha ? "" : ", or give --no-data none";
        if (movesColoursAlone_) {
            throw std::runtime_error("a formula warps the colours but not the " + what +
                                     "; use a step such as sample:col+2,row, which warps both" +
                                     otherwise);
        }
        if (size != shapes_.sizeOf(alpha_)) {
            throw std::runtime_error("a formula changes the size but not the " + what +
                                     "; use a step such as scale:0.5, which changes both" +
                                     otherwise);
        }
    }

    const Steps& steps_;
    Shapes shapes_;
    Samples first_;
    Names names_;
    Names withHoles_;  ///< For each further input that has holes, a mask of where it has data.

    // The picture so far.
    Expr colour_;
    Expr alpha_;
    double opaque_ = 1;
    Placement placement_;
    bool movesColoursAlone_ = false;
};

}  // namespace

Plan Plan::of(const Steps& steps, const std::vector<Result>& inputs, int depth) {
    return Planner(steps, inputs).plan(depth);
}

}  // namespace oclfilter
