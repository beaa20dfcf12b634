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
        arguments.replace(
            0, end,
            (step.front() == 'g' ? "GRAY_" : "MORPH_") + cv::toUpperCase(arguments.substr(0, end)));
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
    std::ignore = appliedTo(Expr::input(), Expr::input(), 1);
}

Expr Steps::appliedTo(Expr colour, const Expr& alpha, double white) const {
    for (size_t i = 0; i < steps_.size(); ++i) {
        const std::string formula = formulaOf(steps_[i]);
        std::string context = cv::format("step %zu, '%.60s'", i + 1, steps_[i].c_str());
        context += formula == steps_[i] ? "" : cv::format(", short for '%.60s'", formula.c_str());
        colour = inContext(context, [&] {
            return Expr::parse(
                formula, {{"in", colour}, {"in0", colour}, {"alpha", alpha}, {"white", white}});
        });
    }
    return colour;
}

Pipeline Steps::pipelineFor(cv::Size size, int type, double white) const {
    const Expr in = Expr::input();
    const int channels = CV_MAT_CN(type);
    if (!hasAlpha(channels)) {
        return Pipeline(appliedTo(in, white, white));
    }
    const int depth = CV_MAT_DEPTH(type);
    const Expr alpha = inDepth(in[channels - 1], depth);
    Expr colour = channels == 2 ? in[0] : merge(in[0], in[1], in[2]);
    const Pipeline plain(appliedTo(inDepth(colour, depth), alpha, white));
    const bool hasOwnAlpha = hasAlpha(CV_MAT_CN(plain.outputType(type)));
    if (plain.outputSize(size) != size) {
        if (!hasOwnAlpha) {
            throw std::runtime_error(
                "the steps change the size but not the alpha; write both, as in 'a = scale(alpha, "
                "0.5); merge(scale(in * alpha, 0.5) / a, a)'");
        }
        return plain;
    }
    if (plain.reach(type) != cv::Size()) {
        colour = withoutHiddenColours(colour, alpha / white, plain.reach(type));
    }
    const Expr result = appliedTo(inDepth(colour, depth), alpha, white);
    return Pipeline(hasOwnAlpha ? result : merge(result, alpha));
}

}  // namespace oclfilter
