#include "help.hpp"

#include <opencv2/oclfilters.hpp>

#include "text.hpp"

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
    if (const Groups parts = groupsOf(step, R"(^\w+\(in(?:, (.*))?\)$)"); !parts.empty()) {
        step = operation.name + (parts[1].empty() ? "" : ":") + replaced(parts[1], " ", "");
    }
    return matches(step, R"([^\w:,./-])") ? "'" + step + "'" : step;
}

/// Whether it takes the picture first, and gives one.
bool isStep(const OperationInfo& operation) {
    return matches(operation.group, "^(Filters|Changes of size|Warps|Colour|Tone)") &&
           operation.name != "fromYuv";
}

std::string line(const std::string& left, const std::string& right) {
    return cv::format("  %-44s   %s\n", left.c_str(), right.c_str());
}

}  // namespace

std::string helpOnSteps() {
    std::string text = cv::format("%-49sFor example:\n", "Steps:") +
                       line("fit:side or fit:widthxheight", "fit:1600x900");
    std::string others;
    for (const OperationInfo& operation : cv::oclfilters::listOperations()) {
        if (isStep(operation)) {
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

std::vector<std::string> namesOfSteps() {
    std::vector<std::string> names{"fit"};
    for (const OperationInfo& operation : cv::oclfilters::listOperations()) {
        if (isStep(operation)) {
            names.push_back(operation.name);
        }
    }
    return names;
}

}  // namespace oclfilter
