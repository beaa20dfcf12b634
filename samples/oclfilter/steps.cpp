#include "steps.hpp"

#include <filesystem>

#include <glib.h>

#include "messages.hpp"

namespace oclfilter {
namespace {

using cv::oclfilters::Expr;
using cv::oclfilters::Pipeline;

bool matches(const std::string& text, const char* pattern) {
    return g_regex_match_simple(pattern, text.c_str(), G_REGEX_RAW, GRegexMatchFlags()) != 0;
}

/// No formula starts with a quote, with a name and a colon, or with two words but `param x`.
std::vector<std::string> stepsIn(const std::string& argument) {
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
    return step.substr(0, colon) + "(in" +
           (colon == std::string::npos ? "" : ", " + step.substr(colon + 1)) + ")";
}

/// Filters take their speed and accuracy from their argument's depth, which arithmetic loses.
Expr inDepth(const Expr& value, int depth) {
    return depth == CV_8U ? u8(value) : depth == CV_16U ? u16(value) : value;
}

/// Gives the pixels that alpha hides the colours of visible ones, as far out as `reach`.
Expr withoutHiddenColours(const Expr& colour, const Expr& alpha, cv::Size reach) {
    const int radius = std::max(reach.width, reach.height);
    const auto spread = [&](const Expr& value) {
        // The nearest colours count most, and a wide blur takes over where theirs fades.
        return gaussian(value, std::max(radius / 8.0, 0.7)) +
               gaussian(value, std::max(radius / 2.0, 1.0)) / 32;
    };
    const Expr isVisible = alpha > 0;
    const Expr weight = spread(select(isVisible, alpha, 0));
    const Expr nearby = spread(select(isVisible, colour * alpha, 0)) / weight;
    return select(isVisible, colour, select(weight > 0, nearby, 0));
}

}  // namespace

Steps::Steps(const std::vector<std::string>& arguments) {
    for (const std::string& argument : arguments) {
        if (std::error_code ignored;
            matches(argument, R"(\.[A-Za-z]\w*$)") && std::filesystem::exists(argument, ignored)) {
            throw std::runtime_error(argument + " is a file, not a step; for several files use " +
                                     "--out-dir DIR --steps STEPS");
        }
        for (const std::string& step : stepsIn(argument)) {
            formulas_.push_back(formulaOf(step));
        }
    }
    std::ignore = appliedTo(Expr::input(), Expr::input(), 1);
}

Expr Steps::appliedTo(Expr colour, const Expr& alpha, double white) const {
    for (size_t i = 0; i < formulas_.size(); ++i) {
        colour = inContext(cv::format("step %zu, '%.60s'", i + 1, formulas_[i].c_str()), [&] {
            return Expr::parse(
                formulas_[i],
                {{"in", colour}, {"in0", colour}, {"alpha", alpha}, {"white", white}});
        });
    }
    return colour;
}

Pipeline Steps::pipelineFor(int type, double white) const {
    const Expr in = Expr::input();
    const int channels = CV_MAT_CN(type);
    if (channels != 2 && channels != 4) {
        return Pipeline(appliedTo(in, white, white));
    }
    const int depth = CV_MAT_DEPTH(type);
    const Expr alpha = inDepth(in[channels - 1], depth);
    Expr colour = channels == 2 ? in[0] : merge(in[0], in[1], in[2]);
    const Pipeline plain(appliedTo(inDepth(colour, depth), alpha, white));
    if (plain.reach(type) != cv::Size()) {
        colour = withoutHiddenColours(colour, alpha, plain.reach(type));
    }
    const Expr result = appliedTo(inDepth(colour, depth), alpha, white);
    const bool hasOwnAlpha = CV_MAT_CN(plain.outputType(type)) % 2 == 0;
    return Pipeline(hasOwnAlpha ? result : merge(result, alpha));
}

}  // namespace oclfilter
