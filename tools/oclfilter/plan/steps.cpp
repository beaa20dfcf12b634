#include "plan/steps.hpp"

#include <filesystem>
#include <fstream>
#include <sstream>

#include <glib.h>

#include "files/system.hpp"
#include "messages.hpp"
#include "text.hpp"

namespace oclfilter {
namespace {

/// Commands that are copied from web pages have non-breaking spaces.
std::string withPlainSpaces(const std::string& typed) {
    return replaced(typed, "\u00a0", " ");
}

/// Whether the text is a list of steps. A formula never starts with a quote, or with a name and a
/// colon. It starts with two words only if the first is `param` or `not`, or the second is `and` or
/// `or`.
bool isList(const std::string& text) {
    return matches(text, R"(^\s*(['"]|(?!(param|not)\b)\w+(\s*:|\s+(?!(and|or)\b)[\w'"])))");
}

std::vector<std::string> stepsIn(const std::string& argument) {
    if (!isList(argument)) {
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

std::string formulaOf(const std::string& name, std::string arguments) {
    // The constant of gray:bt709 or morphology:open,5 needs no prefix and no capitals.
    if (matches(name + ':' + arguments, R"(^(?i)(gray:(bt\d+|average)|morphology:[a-z]+)\b)")) {
        const size_t end = std::min(arguments.find(','), arguments.size());
        arguments.replace(0, end,
                          (g_ascii_tolower(name.front()) == 'g' ? "GRAY_" : "MORPH_") +
                              cv::toUpperCase(arguments.substr(0, end)));
    }
    return name + "(in, " + arguments + ")";
}

cv::Size boxOf(const std::string& arguments) {
    const Groups sides = groupsOf(
        arguments, "^\\s*([1-9]\\d{0,7})(?:\\s*(?:[xX,]|\u00d7)\\s*([1-9]\\d{0,7}))?\\s*$");
    if (sides.empty()) {
        throw std::runtime_error("expected a size in pixels, as in fit:1600 or fit:1600x900");
    }
    return {std::stoi(sides[1]), std::stoi(sides[sides[2].empty() ? 1 : 2])};
}

std::string textOf(const std::string& path) {
    // Twice the limit of a formula's text, which leaves room for UTF-16.
    std::string text(size_t{1} << 19, '\0');
    std::ifstream file(path, std::ios::binary);
    text.resize(file.read(text.data(), static_cast<std::streamsize>(text.size())).gcount());
    checkCall(file.eof() || file.good());
    if (!file.eof()) {
        throw std::runtime_error("it is longer than the limit of 512 KB");
    }
    // PowerShell writes UTF-16.
    if (matches(text, R"(^(\xff\xfe|\xfe\xff))")) {
        char* converted = g_convert(text.data(), static_cast<gssize>(text.size()), "UTF-8",
                                    "UTF-16", nullptr, nullptr, nullptr);
        text = converted != nullptr ? converted : "";
        g_free(converted);
    }
    return replaced(replaced(withPlainSpaces(text), "^\ufeff", ""), "\r\n?", "\n");
}

bool isOperation(const std::string& name) {
    const auto all = cv::oclfilters::listOperations();
    return std::any_of(all.begin(), all.end(),
                       [&](const auto& known) { return known.name == name; });
}

std::string withoutComments(const std::string& formula) {
    return replaced(formula, "(#|//).*", "");
}

}  // namespace

std::optional<double> numberIn(const std::string& text) {
    const std::string plain = replaced(withPlainSpaces(text), "\u2212", "-");
    char* end = nullptr;
    const double value = g_ascii_strtod(plain.c_str(), &end);
    return end != plain.c_str() && matches(end, R"(^\s*$)") ? std::optional(value) : std::nullopt;
}

bool Step::mentions(const std::string& pattern) const {
    return matches(withoutComments(formula), R"((?<!\w(?=\w))()" + pattern + R"()(?!(?<=\w)\w))");
}

bool Step::calls(const std::string& functions) const {
    return mentions("(" + functions + R"()\s*\()");
}

bool Step::isOneOf(const std::string& names) const {
    return matches(name, "^(" + names + ")$");
}

std::vector<Expr> Step::resultsWith(const Names& names, const std::string& definitions) const {
    return inContext(label, [&] {
        return keepsParameters ? Expr::parseAll(definitions + formula, names)
                               : std::vector{Expr::parse(definitions + formula, names)};
    });
}

Steps::Steps(const std::string& file, const std::vector<std::string>& arguments,
             const std::vector<std::string>& settings, size_t inputCount) {
    for (const std::string& setting : settings) {
        set(setting);
    }
    if (!file.empty()) {
        addFile(file);
    }
    for (const std::string& argument : arguments) {
        if (std::error_code ignored;
            matches(argument, R"(\.[A-Za-z]\w*$)") && std::filesystem::exists(argument, ignored)) {
            throw std::runtime_error(
                argument + " is a file, not a step; " +
                (matches(argument, R"((?i)\.(txt|steps)$)")
                     ? "use --steps-file " + argument
                     : "use --out-dir DIR --steps STEPS for a batch, --with FILE for a further "
                       "input, or --also FILE for a further result"));
        }
        for (const std::string& typed : stepsIn(withPlainSpaces(argument))) {
            add(typed, cv::format("step %zu", all.size() + 1));
        }
    }
    check(inputCount);
}

void Steps::set(const std::string& setting) {
    const Groups parts = groupsOf(withPlainSpaces(setting), R"(^\s*([A-Za-z_]\w*)\s*=(.*)$)");
    const std::optional<double> value = parts.empty() ? std::nullopt : numberIn(parts[2]);
    if (!value || !std::isfinite(*value)) {
        throw std::runtime_error("--set " + setting +
                                 ": expected a name and a number, as in --set sigma=2.5");
    }
    if (matches(parts[1], R"(^((in|alpha)\d*|col|row|white)$)")) {
        throw std::runtime_error("--set " + setting + ": that name belongs to the picture");
    }
    values[parts[1]] = *value;
}

void Steps::add(const std::string& typed, const std::string& place) {
    Step step{cv::format("%s, '%.60s'", place.c_str(), typed.c_str()), typed, "", {}};
    const Groups parts = groupsOf(
        typed, R"((?s)^\s*(?!((?:in|alpha)\d*|col|row|white)\b)([A-Za-z]\w*)\s*(:(.*))?$)");
    if (!parts.empty()) {
        step.name = parts[2];
        if (step.name == "fit") {
            step.fitsInto = inContext(step.label, [&] { return boxOf(parts[4]); });
            step.formula = cv::format(
                "k = min(1, %d / width(in), %d / height(in));"
                "resize(in, max(1, k * width(in)), max(1, k * height(in)), INTER_LANCZOS3_AA)",
                step.fitsInto.width, step.fitsInto.height);
        } else {
            step.formula = parts[3].empty() ? step.name + "(in)" : formulaOf(step.name, parts[4]);
            step.label += cv::format(", short for '%.60s'", step.formula.c_str());
            // The function's own default of 255 would be black in a 16-bit file.
            if (step.name == "threshold" &&
                !matches(replaced(parts[4], R"(\((?:[^()]|(?R))*\))", ""), "[,=]")) {
                step.formula.insert(step.formula.size() - 1, std::string(", ") + WHITE_SO_FAR);
            }
        }
    }
    // As a step of its own, an argument would throw away the picture.
    if (matches(typed, R"(^\s*(?i:bt\d+|average)\s*$)") ||
        (step.name.empty() && !step.mentions(R"((in|alpha)\d*|col|row)"))) {
        const bool followsAName = !all.empty() && !all.back().name.empty();
        throw std::runtime_error(
            cv::format("%s, '%.60s' does not read the picture; ", place.c_str(), typed.c_str()) +
            (followsAName ? "for an argument write " + lastTyped_ +
                                (matches(lastTyped_, ":") ? "," : ":") + typed
                          : "a formula calls that `in`, as in 'in * 2'"));
    }
    if (step.name.empty() && matches(typed, R"(^\s*fit\s*\([^=]*$)")) {
        throw std::runtime_error(step.label + ": fit is a step and no function; write fit:1600");
    }
    all.push_back(step);
    lastTyped_ = typed;
}

void Steps::addFile(const std::string& file) {
    std::istringstream lines(inContext("cannot read " + file, [&] { return textOf(file); }));
    // The formula starts with as many line ends as came before it, so that messages give the file's
    // line numbers.
    std::string formula;
    int number = 0;
    const auto endFormula = [&] {
        // Parameters with no formula after them are for the short steps.
        std::map<std::string, double> defaults;
        const std::string rest =
            replaced(withoutComments(formula), R"(\bparam\s+(\w+)\s*=([^;\n]*);?)",
                     [&](const Groups& parameter) {
                         const std::optional<double> value = numberIn(parameter[2]);
                         defaults[parameter[1]] = value.value_or(0);
                         return value ? "" : parameter[0];
                     });
        if (matches(rest, R"(\S)")) {
            all.push_back({file, formula, "", {}});
        } else {
            values.insert(defaults.begin(), defaults.end());
        }
        formula.assign(number, '\n');
    };
    for (std::string line; std::getline(lines, line);) {
        ++number;
        const std::string code = withoutComments(line);
        const Groups word = groupsOf(code, R"(^\s*(\w+)\s*$)");
        if (isList(code) || (!word.empty() && isOperation(word[1]) &&
                             !matches(formula, R"(\b)" + word[1] + R"(\s*=)"))) {
            endFormula();
            for (const std::string& typed : stepsIn(code)) {
                add(typed, cv::format("%s, line %d", file.c_str(), number));
            }
        } else {
            formula += line + '\n';
        }
    }
    endFormula();
    if (all.empty()) {
        throw std::runtime_error(file + " has no steps");
    }
}

bool Steps::mentions(const std::string& pattern) const {
    return std::any_of(all.begin(), all.end(),
                       [&](const Step& step) { return step.mentions(pattern); });
}

void Steps::check(size_t inputCount) {
    Names names(values.begin(), values.end());
    names.insert({{"white", 1}, {WHITE_SO_FAR, 1}, {"alpha", Expr::input()}});
    for (size_t i = 1; i < inputCount; ++i) {
        names.emplace(cv::format("alpha%zu", i), Expr::input());
        if (!mentions(cv::format("(in|alpha)%zu", i))) {
            throw std::runtime_error(cv::format("--with gives in%zu, but no step reads it", i));
        }
    }
    std::vector<std::string> parameters;
    for (Step& step : all) {
        step.keepsParameters = true;
        const std::vector<Expr> results = step.resultsWith(names);
        const auto pipeline =
            inContext(step.label, [&] { return cv::oclfilters::Pipeline(results); });
        if (const auto read = static_cast<size_t>(pipeline.inputCount()); read > inputCount) {
            throw std::runtime_error(
                cv::format("%s reads in%zu; name each further input with --with FILE",
                           step.label.c_str(), read - 1));
        }
        resultCount = results.size();
        if (resultCount > 1 && &step != &all.back()) {
            throw std::runtime_error(step.label +
                                     " has several results, so it must be the last step");
        }
        // Parameters are kept only where they are needed. Otherwise they become constants, so that
        // two steps may each have a `param k`.
        const std::vector<std::string> own = pipeline.parameters();
        step.keepsParameters =
            resultCount > 1 || std::any_of(own.begin(), own.end(), [&](const auto& name) {
                return values.count(name) > 0;
            });
        parameters.insert(parameters.end(), own.begin(), own.end());
    }
    for (const auto& [name, value] : values) {
        const bool isParameter = std::count(parameters.begin(), parameters.end(), name) > 0;
        if (!isParameter && mentions(R"((?<=^|[;\n])\s*)" + name + R"(\s*=(?!=))")) {
            throw std::runtime_error(cv::format(
                "--set %s: the formula gives it a value; put `param` before that", name.c_str()));
        }
        if (!mentions(name)) {
            throw std::runtime_error(
                "--set " + name + ": no step uses that name" +
                (parameters.empty() ? "" : "; the steps have " + listOf(parameters)));
        }
    }
}

}  // namespace oclfilter
