#include "graph/signature.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>

namespace cv::oclfilters {
namespace {

[[noreturn]] void refuseKind(const Term& term, const std::string& expected) {
    const auto* number = std::get_if<double>(&term.value);
    refuseText(term.position, "expected " + expected + ", but found " +
                                  (number != nullptr ? format("%g", *number)
                                   : term.isMatrix() ? "a matrix"
                                                     : "an image or a parameter"));
}

/// Returns what stands before the first `mark`, and leaves the rest after it.
std::string takeUpTo(std::string_view mark, std::string_view& text) {
    const std::string_view before = text.substr(0, text.find(mark));
    text.remove_prefix(std::min(before.size() + mark.size(), text.size()));
    return std::string(before);
}

}  // namespace

Expr Term::image() const {
    if (isMatrix()) {
        refuseKind(*this, "an image or a number");
    }
    return isNumber() ? Expr(std::get<double>(value)) : std::get<Expr>(value);
}

bool Term::isConstant() const {
    // A caller's name for a number comes as an Expr.
    const auto* given = std::get_if<Expr>(&value);
    return isNumber() || (given != nullptr && ExprNode::of(*given).action.op == Op::NUMBER);
}

double Term::number() const {
    if (!isConstant()) {
        refuseKind(*this, "a constant number");
    }
    return isNumber() ? std::get<double>(value) : ExprNode::of(image()).action.number;
}

int Term::integer() const {
    constexpr double LARGEST = 1e9;
    if (number() != std::floor(number()) || std::abs(number()) > LARGEST) {
        refuseKind(*this, "a whole number up to 1e9");
    }
    return static_cast<int>(number());
}

Mat_<double> Term::matrix() const {
    if (std::holds_alternative<Formulas>(value)) {
        refuseText(position, "expected a matrix of constant numbers, but found a formula in it");
    }
    if (!std::holds_alternative<Mat_<double>>(value)) {
        refuseKind(*this, "a matrix such as [[1, 2], [3, 4]]");
    }
    return std::get<Mat_<double>>(value);
}

std::vector<Expr> Term::entries(int columns) const {
    const auto* given = std::get_if<Formulas>(&value);
    const Formulas all = given != nullptr ? *given : Formulas{entriesOf(matrix()), matrix().cols};
    if (all.columns != columns && all.columns != static_cast<int>(all.entries.size())) {
        refuseText(position, format("expected rows of %d numbers, but found rows of %d", columns,
                                    all.columns));
    }
    return all.entries;
}

int Term::side() const {
    constexpr int MAX_SIDE = 1001;
    if (integer() < 1 || integer() > MAX_SIDE) {
        refuseKind(*this, format("a side from 1 to %d", MAX_SIDE));
    }
    return integer();
}

std::string Signature::Parameter::spell(double value) const {
    for (const auto& [option, number] : optionNames()) {
        if (!family.empty() && number == value && option.rfind(family, 0) == 0) {
            return option;
        }
    }
    return shortestDecimal(static_cast<float>(value));
}

Signature::Signature(std::string_view text, const std::vector<Kind>& kinds) {
    while (!text.empty() && text != "...") {
        const std::string entry = takeUpTo(", ", text);
        std::string_view fallback = entry;
        const std::string declared = takeUpTo(" = ", fallback);
        std::string_view family = declared;
        const std::string name = takeUpTo(": ", family);
        if (optionNames().count(fallback) > 0) {
            family = fallback.substr(0, fallback.find('_') + 1);
        }
        const size_t place = parameters.size();
        parameters.push_back({name, place < kinds.size() ? kinds[place] : IMAGE,
                              std::string(family), std::string(fallback)});
    }
    isOpenEnded = !text.empty();
}

std::vector<std::string> Signature::spelledOut() const {
    std::vector<std::string> spelled;
    for (const Parameter& parameter : parameters) {
        spelled.push_back(parameter.name +
                          (parameter.fallback.empty() ? "" : " = " + parameter.fallback));
    }
    if (isOpenEnded) {
        spelled.emplace_back("...");
    }
    return spelled;
}

std::string Signature::describe() const {
    return bracketed(spelledOut());
}

Terms Signature::completed(const std::string& name, TextPosition position, Terms terms) const {
    const size_t count = terms.size();
    if (count < parameters.size() ? parameters[count].fallback.empty()
                                  : count > parameters.size() && !isOpenEnded) {
        refuseText(position, format("expected %s%s, but found %zu argument%s", name.c_str(),
                                    describe().c_str(), count, count == 1 ? "" : "s"));
    }
    for (size_t i = count; i < parameters.size(); ++i) {
        const std::string& fallback = parameters[i].fallback;
        const auto earlier =
            std::find_if(parameters.begin(), parameters.end(),
                         [&](const Parameter& other) { return other.name == fallback; });
        const auto option = optionNames().find(fallback);
        double number = option != optionNames().end() ? option->second : 0;
        std::from_chars(fallback.data(), fallback.data() + fallback.size(), number);
        terms.push_back(earlier != parameters.end() ? terms[earlier - parameters.begin()]
                                                    : Term{number, position});
    }
    for (size_t i = 0; i < parameters.size(); ++i) {
        // In scale(in, 2, 3) it is meant as a second factor.
        if (parameters[i].family == "INTER_" && terms[i].isDigits) {
            refuseKind(terms[i], "a method, such as INTER_AREA, in " + name + describe());
        }
        if (parameters[i].kind == ELEMENT && terms[i].isNumber()) {
            terms[i].value = Mat_<double>(terms[i].side(), terms[i].side(), 1.0);
        }
    }
    return terms;
}

}  // namespace cv::oclfilters
