#include "graph/signature.hpp"

#include <algorithm>
#include <cmath>

#include <opencv2/imgproc.hpp>

#include "graph/builtin.hpp"

namespace cv::oclfilters {
namespace {

[[noreturn]] void refuseKind(const Term& term, const std::string& expected,
                             const char* remedy = "") {
    refuseText(term.position, "expected " + expected + ", but found " +
                                  (term.isConstant() ? format("%g", term.number())
                                   : term.isMatrix() ? "a matrix"
                                   : term.isLate()   ? "a parameter or a size"
                                                     : "an image") +
                                  remedy);
}

/// Returns what stands before the first `mark`, and leaves the rest after it.
std::string takeUpTo(std::string_view mark, std::string_view& text) {
    const std::string_view before = text.substr(0, text.find(mark));
    text.remove_prefix(std::min(before.size() + mark.size(), text.size()));
    return std::string(before);
}

int sideOf(const Term& term) {
    constexpr int MAX_SIDE = 1001;
    if (term.rounded() < 1 || term.rounded() > MAX_SIDE) {
        refuseKind(term, format("a side from 1 to %d", MAX_SIDE));
    }
    return term.rounded();
}

/// A term for each parameter that was given one, and then any further ones.
std::vector<std::optional<Term>> inPlaces(const Signature& signature, const std::string& function,
                                          const Terms& terms) {
    std::vector<std::string> names;
    names.reserve(signature.parameters.size());
    for (const Signature::Parameter& parameter : signature.parameters) {
        names.push_back(parameter.name);
    }
    std::vector<std::optional<Term>> places(std::max(names.size(), terms.size()));
    for (size_t i = 0; i < terms.size(); ++i) {
        const std::string_view label = terms[i].label;
        const size_t place =
            label.empty() ? i : std::find(names.begin(), names.end(), label) - names.begin();
        if (label.empty() && i > 0 && !terms[i - 1].label.empty()) {
            refuseText(terms[i].position, "expected a name for this argument too, as in " +
                                              function + signature.describe());
        }
        if (!label.empty() && place == names.size()) {
            refuseText(terms[i].position, "expected an argument of " + function +
                                              signature.describe() + ", but found " +
                                              inQuotes(label) + suggestion(label, names));
        }
        if (places[place]) {
            refuseText(terms[i].position,
                       "expected each argument once, but found " + inQuotes(label) + " again");
        }
        places[place] = terms[i];
    }
    return places;
}

}  // namespace

void WeightCount::add(const Value& value, TextPosition position) {
    const auto* numbers = std::get_if<Mat_<double>>(&value);
    const auto* formulas = std::get_if<Formulas>(&value);
    count_ += numbers != nullptr    ? numbers->total()
              : formulas != nullptr ? formulas->entries.size()
                                    : 0;
    if (count_ > limits::TEXT_WEIGHTS) {
        refuseText(position,
                   format("the limit is %d matrix elements over all calls", limits::TEXT_WEIGHTS));
    }
}

Value combined(Op op, const Term& a, const Term& b) {
    if (a.isNumber() && b.isNumber()) {
        switch (op) {
        case Op::ADD:
            return a.number() + b.number();
        case Op::SUBTRACT:
            return a.number() - b.number();
        case Op::MULTIPLY:
            return a.number() * b.number();
        case Op::DIVIDE:
            return a.number() / b.number();
        default:
            break;
        }
    }
    return ExprNode::make({op}, {a.image(), b.image()});
}

Value matrixOf(const std::vector<Terms>& rows) {
    std::vector<std::vector<double>> numbers;
    std::vector<Expr> entries;
    bool isConstant = true;
    for (const Terms& row : rows) {
        std::vector<double>& own = numbers.emplace_back();
        for (const Term& term : row) {
            isConstant = isConstant && term.isConstant();
            own.push_back(term.isConstant() ? term.number() : 0);
            entries.push_back(term.image());
        }
    }
    Mat_<double> matrix = matrixOfRows("matrix", numbers);
    return isConstant ? Value(std::move(matrix)) : Value(Formulas{std::move(entries), matrix.cols});
}

Value elementOf(int shape, const Term& width, const Term& height) {
    if (width.isLate() || height.isLate()) {
        return Formulas{{width.image(), height.image()}, 2, shape};
    }
    return Mat_<double>(getStructuringElement(shape, {sideOf(width), sideOf(height)}));
}

Expr Term::image() const {
    if (isMatrix()) {
        refuseKind(
            *this, "an image or a number",
            "; a matrix takes no arithmetic, and merge(1, 1, 2) has a number for each channel");
    }
    return isNumber() ? Expr(std::get<double>(value)) : std::get<Expr>(value);
}

bool Term::isImage() const {
    const auto* given = std::get_if<Expr>(&value);
    return given != nullptr && !ExprNode::of(*given).isScalar;
}

bool Term::isConstant() const {
    const auto* given = std::get_if<Expr>(&value);
    return isNumber() || (given != nullptr && ExprNode::of(*given).constant);
}

double Term::number() const {
    if (!isConstant()) {
        refuseKind(*this, "a constant number");
    }
    return isNumber() ? std::get<double>(value) : ExprNode::of(image()).constant.value_or(0);
}

int Term::integer() const {
    constexpr double LARGEST = 1e9;
    if (number() != std::floor(number()) || std::abs(number()) > LARGEST) {
        refuseKind(*this, "a whole number up to 1e9");
    }
    return static_cast<int>(number());
}

int Term::rounded() const {
    return isNumber() ? integer() : Term{std::rint(number()), position}.integer();
}

Mat_<double> Term::matrix() const {
    if (std::holds_alternative<Formulas>(value)) {
        refuseText(position,
                   "expected a matrix of numbers, parameters and sizes, but found an image in it");
    }
    if (!std::holds_alternative<Mat_<double>>(value)) {
        refuseKind(*this, "a matrix such as [[1, 2], [3, 4]]");
    }
    return std::get<Mat_<double>>(value);
}

std::vector<Expr> Term::entries(int columns) const {
    const auto* given = std::get_if<Formulas>(&value);
    const Formulas all = given != nullptr ? *given : Formulas{entriesOf(matrix()), matrix().cols};
    if (all.shape) {
        refuseText(position, "expected a matrix in brackets, but found an element for morphology");
    }
    if (all.columns != columns && all.columns != static_cast<int>(all.entries.size())) {
        refuseText(position, format("expected rows of %d numbers, but found rows of %d", columns,
                                    all.columns));
    }
    return all.entries;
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
    spelled.reserve(parameters.size());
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

Terms Signature::completed(const std::string& name, TextPosition position,
                           const Terms& given) const {
    const auto refuseCall = [&](const std::string& found) {
        refuseText(position, "expected " + name + describe() + ", but found " + found);
    };
    const std::string count = format("%zu argument%s", given.size(), given.size() == 1 ? "" : "s");
    if (given.size() > parameters.size() && !isOpenEnded) {
        refuseCall(count);
    }
    Terms terms;
    for (const std::optional<Term>& term : inPlaces(*this, name, given)) {
        if (term) {
            terms.push_back(*term);
            continue;
        }
        const Parameter& missing = parameters[std::min(terms.size(), parameters.size() - 1)];
        const std::string& fallback = missing.fallback;
        if (fallback.empty()) {
            refuseCall(given.empty() || given.back().label.empty()
                           ? count
                           : "no " + inQuotes(missing.name));
        }
        const auto earlier =
            std::find_if(parameters.begin(), parameters.end(),
                         [&](const Parameter& other) { return other.name == fallback; });
        const auto option = optionNames().find(fallback);
        const double number =
            option != optionNames().end() ? option->second : leadingNumber(fallback).value;
        terms.push_back(earlier != parameters.end() ? terms[earlier - parameters.begin()]
                                                    : Term{number, position});
    }
    for (size_t i = 0; i < parameters.size(); ++i) {
        // In scale(in, 2, 3), the 3 is surely meant as a second factor and not as a method.
        if (parameters[i].family == "INTER_" && terms[i].isDigits) {
            refuseKind(terms[i], "a method, such as INTER_AREA, in " + name + describe());
        }
        if (const Kind kind = parameters[i].kind;
            (kind == NUMBER || kind == INTEGER) && terms[i].isImage()) {
            refuseKind(terms[i],
                       "a number for the " + parameters[i].name + " of " + name + describe());
        }
        if (parameters[i].kind == ELEMENT && !terms[i].isMatrix()) {
            terms[i].value = elementOf(MORPH_RECT, terms[i], terms[i]);
        }
    }
    return terms;
}

}  // namespace cv::oclfilters
