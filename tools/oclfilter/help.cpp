#include "help.hpp"

#include <regex>

#include <opencv2/oclfilters.hpp>

#include "messages.hpp"

namespace oclfilter {
namespace {

using cv::oclfilters::OperationInfo;

/// Such as `gaussian:sigma[,sigmaY]`.
std::string usageOf(const OperationInfo& operation) {
    std::string usage = operation.name;
    std::string closing;
    for (size_t i = 1; i < operation.arguments.size(); ++i) {
        const std::string& argument = operation.arguments[i];
        const size_t end = argument.find(" = ");
        if (end != std::string::npos) {
            usage += '[';
            closing += ']';
        }
        usage += (i == 1 ? ':' : ',') + argument.substr(0, end);
    }
    return usage + closing;
}

/// The example as it is typed in a shell, and in the short form if it has one.
std::string stepOf(const OperationInfo& operation) {
    std::string step = operation.example;
    if (std::smatch parts;
        std::regex_match(operation.example, parts, std::regex(R"(\w+\(in(?:, (.*))?\))"))) {
        step = operation.name + (parts[1].matched ? ":" : "") +
               std::regex_replace(parts.str(1), std::regex(" "), "");
    }
    return matches(step, R"([^\w:,./-])") ? "'" + step + "'" : step;
}

std::string line(const std::string& left, const std::string& right) {
    return cv::format("  %-44s   %s\n", left.c_str(), right.c_str());
}

}  // namespace

std::string helpOnSteps() {
    std::string text = cv::format("%-49sFor example:\n", "Steps:");
    std::string others;
    for (const OperationInfo& operation : cv::oclfilters::listOperations()) {
        if (matches(operation.group, "^(Filters|Changes of size|Tone)")) {
            text += line(usageOf(operation), stepOf(operation));
        } else {
            others +=
                (others.size() / 80 < (others.size() + operation.name.size() + 1) / 80 ? "\n"
                                                                                       : " ") +
                operation.name;
        }
    }
    return text + line("any other function, of the image", "abs") +
           line("a formula", "'white - in'") +
           line("a comparison, which gives 0 or 1", "'white * (gray(in) > white / 2)'") +
           "\nOther functions:\n" + others.substr(1) +
           "\n\nIn a formula, `in` is the result of the step before: gray or BGR, in the file's "
           "own units.\n"
           "`white` is their full scale, and `alpha` the file's opacity. Put -- before a leading "
           "minus.";
}

}  // namespace oclfilter
