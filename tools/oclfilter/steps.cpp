#include "steps.hpp"

#include <filesystem>
#include <regex>

#include <glib.h>

#include "bands.hpp"
#include "messages.hpp"

namespace oclfilter {
namespace {

using cv::oclfilters::Expr;
using cv::oclfilters::Pipeline;

/// No formula starts with a quote, with a name and a colon, or with two words but `param x`.
std::vector<std::string> stepsIn(const std::string& typed) {
    // Commands that are copied from web pages have non-breaking spaces.
    const std::string argument = std::regex_replace(typed, std::regex("\u00a0"), " ");
    if (!matches(argument, R"(^\s*(['"]|(?!param\b)\w+(\s*:|\s+[\w'"])))")) {
        return {argument};
    }
    char** words = nullptr;
    if (g_shell_parse_argv(argument.c_str(), nullptr, &words, nullptr) == 0) {
        throw std::runtime_error("a quote is not closed in the steps " + argument);
    }
    std::vector<std::string> steps;
    for (char** word = words; *word != nullptr; ++word) {
        // Spaces around a colon or a comma do not end a step.
        if (steps.empty() || !(matches(steps.back(), "[:,]$") || matches(*word, "^[:,]"))) {
            steps.emplace_back();
        }
        steps.back() += *word;
    }
    g_strfreev(words);
    return steps;
}

std::string formulaOf(const std::string& step) {
    if (!matches(step, R"(^\s*(?!(in\d*|col|row|alpha|white)\b)[A-Za-z]\w*\s*(:|$))")) {
        return step;
    }
    const size_t colon = step.find(':');
    if (colon == std::string::npos) {
        return step + "(in)";
    }
    std::string arguments = step.substr(colon + 1);
    // The constant of gray:bt709 or morphology:open,5 needs no prefix and no capitals.
    if (matches(step, R"(^(?i)(gray:(bt\d+|average)|morphology:[a-z]+)\b)")) {
        const size_t end = std::min(arguments.find(','), arguments.size());
        arguments.replace(0, end,
                          (g_ascii_tolower(step.front()) == 'g' ? "GRAY_" : "MORPH_") +
                              cv::toUpperCase(arguments.substr(0, end)));
    }
    return step.substr(0, colon) + "(in, " + arguments + ")";
}

/// Filters take their speed and accuracy from their argument's depth, which arithmetic loses.
Expr inDepth(const Expr& value, int depth) {
    return depth == CV_8U ? u8(value) : depth == CV_16U ? u16(value) : value;
}

/// Gives the pixels that alpha hides the colours of visible ones, as far out as `reach`.
Expr withoutHiddenColours(const Expr& colour, const Expr& opacity, cv::Size reach) {
    constexpr double LARGEST_RADIUS = 4000;  // Twice the Gaussian's limit.
    const double radius = std::min<double>(std::max(reach.width, reach.height), LARGEST_RADIUS);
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

/// The reach of such a pipeline exceeds any image.
bool changesSize(const Pipeline& pipeline, int type) {
    return pipeline.reach(type).width > SHRT_MAX;
}

}  // namespace

Steps::Steps(const std::vector<std::string>& arguments) {
    for (const std::string& argument : arguments) {
        if (std::error_code ignored;
            matches(argument, R"(\.[A-Za-z]\w*$)") && std::filesystem::exists(argument, ignored)) {
            throw std::runtime_error(argument + " is a file, not a step; for several files use " +
                                     "--out-dir DIR --steps STEPS");
        }
        const std::vector<std::string> listed = stepsIn(argument);
        steps_.insert(steps_.end(), listed.begin(), listed.end());
    }
    std::ignore = appliedTo({Expr::input(), Expr::input()}, 1);
}

Steps::Layers Steps::appliedTo(Layers layers, double white, const OnResizing& onResizing) const {
    for (size_t i = 0; i < steps_.size(); ++i) {
        const std::string formula = formulaOf(steps_[i]);
        const bool isShort = formula != steps_[i];
        std::string context = cv::format("step %zu, '%.60s'", i + 1, steps_[i].c_str());
        context += isShort ? cv::format(", short for '%.60s'", formula.c_str()) : "";
        const auto apply = [&](const Expr& in) {
            return inContext(context, [&] {
                return Expr::parse(
                    formula, {{"in", in}, {"in0", in}, {"alpha", layers.alpha}, {"white", white}});
            });
        };
        if (onResizing && isShort &&
            matches(
                formula,
                R"(^\s*(resize|resizeLike|scale|pyrDown|pyrUp|crop|pad|warpAffine|warpPerspective|straighten|sample)\b)")) {
            layers = onResizing(layers, formula, apply);
        } else {
            layers.colour = apply(layers.colour);
        }
    }
    return layers;
}

Pipeline Steps::pipelineFor(cv::Size size, int type, double white) const {
    const Expr in = Expr::input();
    const int channels = CV_MAT_CN(type);
    if (!hasAlpha(channels)) {
        return Pipeline(appliedTo({in, white}, white).colour);
    }
    const int depth = CV_MAT_DEPTH(type);
    const Expr alpha = inDepth(in[channels - 1], depth);
    const auto hasOwnAlpha = [&](const Expr& value) {
        return hasAlpha(CV_MAT_CN(Pipeline(value).outputType({type}, std::vector{size})));
    };

    Expr colour = channels == 2 ? in[0] : merge(in[0], in[1], in[2]);
    const auto skip = [](const Layers& layers, auto&, auto&) { return layers; };
    const Pipeline filters(appliedTo({inDepth(colour, depth), alpha}, white, skip).colour);
    if (filters.reach(type) != cv::Size() && !changesSize(filters, type)) {
        colour = withoutHiddenColours(colour, alpha / white, filters.reach(type));
    }

    const auto carryAlpha = [&](const Layers& layers, const std::string& formula,
                                const auto& apply) {
        // Whatever its colour, padding is opaque.
        if (matches(formula, R"(^\s*(crop|pad)\b)") || hasOwnAlpha(layers.colour)) {
            return Layers{apply(layers.colour),
                          white - apply(white - layers.alpha) + apply(0 * layers.alpha)};
        }
        // Each colour counts as much as it shows.
        const Expr shown = apply(layers.alpha);
        return Layers{select(shown > 0, apply(layers.colour * layers.alpha) / shown, 0), shown};
    };
    const Layers result = appliedTo({inDepth(colour, depth), alpha}, white, carryAlpha);
    if (hasOwnAlpha(result.colour)) {
        return Pipeline(result.colour);
    }
    for (const std::string& step : steps_) {
        if (matches(step, R"(\b(warpAffine|warpPerspective|straighten|sample)\s*\()")) {
            throw std::runtime_error(
                "a formula warps the colours but not the alpha; use a step such as "
                "sample:col+2,row, which warps both");
        }
    }
    if (Pipeline(result.colour).outputSize(size) != Pipeline(result.alpha).outputSize(size)) {
        throw std::runtime_error(
            "a formula changes the size but not the alpha; use a step such as scale:0.5, which "
            "changes both");
    }
    return Pipeline(merge(result.colour, result.alpha));
}

}  // namespace oclfilter
