#include "pipeline/parse/script.hpp"

#include <array>

#include "graph/builtin.hpp"
#include "graph/late.hpp"
#include "opencv2/oclfilters/error.hpp"
#include "pipeline/parse/advice.hpp"
#include "pipeline/parse/definitions.hpp"
#include "pipeline/parse/parser.hpp"

namespace cv::oclfilters {
namespace {

/// Calls `make`, which builds the Expr for the text at `position`. The new node, or a refusal, gets
/// that position.
template <class Make>
Value placedAt(TextPosition position, const Make& make) {
    try {
        Value value = make();
        const auto* image = std::get_if<Expr>(&value);
        return image != nullptr ? Value(placed(*image, position)) : value;
    } catch (const ArgumentError& error) {
        if (error.problem == ArgumentError::BAD_TEXT) {
            throw;
        }
        refuseText(position, error.err);
    }
}

Value infix(std::string_view sign, const Term& a, const Term& b) {
    if (sign == "and" || sign == "or") {
        return sign == "and" ? a.image() && b.image() : a.image() || b.image();
    }
    for (const Op op : {Op::ADD, Op::SUBTRACT, Op::MULTIPLY, Op::DIVIDE, Op::MODULO, Op::LESS,
                        Op::LESS_EQUAL, Op::GREATER, Op::GREATER_EQUAL, Op::EQUAL, Op::NOT_EQUAL}) {
        if (sign == spelling(op)) {
            return combined(op, a, b);
        }
    }
    return combined(Op::POW, a, b);
}

Value prefix(std::string_view sign, const Term& x) {
    return sign == "not" ? Value(!x.image()) : x.isNumber() ? Value(-x.number()) : -x.image();
}

using Names = std::map<std::string, Value, std::less<>>;

/// A text cannot give these another meaning.
const Names& reservedNames() {
    static const Names BY_NAME = [] {
        Names names{{"in", Expr::input()}, {"col", Expr::col()}, {"row", Expr::row()}};
        for (int i = 0; i < limits::INPUTS; ++i) {
            names.emplace(format("in%d", i), Expr::input(i));
        }
        return names;
    }();
    return BY_NAME;
}

/// A text may redefine these names, so that adding an option breaks no existing formula.
const Names& constants() {
    static const Names BY_NAME = [] {
        Names names{{"pi", CV_PI}};
        for (const auto& [name, value] : optionNames()) {
            names.emplace(name, 1.0 * value);
        }
        return names;
    }();
    return BY_NAME;
}

/// Gives each statement its meaning, and writes out loops and calls as it meets them.
class Expander {
public:
    /// With `isFixedPart`, the text is part of a larger formula. It then has one result, and its
    /// parameters become constants.
    Expander(const std::map<String, Expr>& given, bool isFixedPart)
        : given_(given.begin(), given.end()), isFixedPart_(isFixedPart) {}

    Script read(std::string_view text) {
        const Vocabulary vocabulary{
            [&](std::string_view name) { return findValue(name, top_) != nullptr; },
            [](std::string_view name) { return reservedNames().count(name) > 0; }};
        parseStatements(text, vocabulary, isFixedPart_ ? 1 : limits::RESULTS,
                        [&](Statement statement) {
                            hint_ = statement.hint;
                            take(std::move(statement));
                            ++top_.statement;
                        });
        return std::move(script_);
    }

private:
    struct Scope {
        int statement = 0;
        Names locals{};  ///< The arguments of a function, and the counters of loops.
    };

    struct Function {
        Signature signature;
        Syntax body;
        int statement;
    };

    void take(Statement statement) {
        const Token& name = statement.name;
        switch (statement.kind) {
        case Statement::VALUE:
            return values_.add(name.text, top_.statement,
                               termOf(statement.formulas[0], top_).value);
        case Statement::PARAMETER:
            return values_.add(name.text, top_.statement, parameter(name, statement.formulas[0]));
        case Statement::FUNCTION: {
            Function function{{"", {}}, std::move(statement.formulas[0]), top_.statement};
            for (const std::string_view argument : statement.arguments) {
                function.signature.parameters.push_back(
                    {std::string(argument), Signature::IMAGE, {}, {}});
            }
            return functions_.add(name.text, top_.statement, std::move(function));
        }
        case Statement::RESULTS:
            for (const Syntax& result : statement.formulas) {
                script_.results.push_back(termOf(result, top_).image());
            }
        }
    }

    Expr parameter(const Token& name, const Syntax& start) {
        if (values_.find(name.text, top_.statement) != nullptr) {
            refuseText(name.position, "expected a new name, but " + name.describe() + " is taken");
        }
        if (script_.parameters.size() == limits::PARAMETERS) {
            refuseText(name.position, format("the limit is %d parameters", limits::PARAMETERS));
        }
        const double value = termOf(start, top_).number();
        return script_.parameters.emplace_back(
            isFixedPart_ ? value : Expr::param(std::string(name.text), value));
    }

    void countTerms(double count, TextPosition position) {
        terms_ += count;
        if (terms_ > limits::TEXT_TERMS) {
            refuseText(position,
                       format("the limit is %d terms, with loops and functions written out",
                              limits::TEXT_TERMS));
        }
    }

    Term termOf(const Syntax& syntax, Scope& scope) {
        // Each level of brackets may hold operators of every precedence.
        constexpr int MAX_DEPTH = 8 * limits::TEXT_NESTING;
        if (++depth_ > MAX_DEPTH) {
            refuseText(syntax.token.position,
                       format("the limit of nesting is %d, with functions written out",
                              limits::TEXT_NESTING));
        }
        countTerms(syntax.kind == Syntax::CHAIN ? 0 : 1, syntax.token.position);
        Term term{valueOf(syntax, scope), syntax.token.position, syntax.kind == Syntax::NUMBER,
                  syntax.label};
        term.isOption = syntax.kind == Syntax::NAME && namesOption(syntax.token.text, scope);
        --depth_;
        return term;
    }

    Terms termsOf(const std::vector<Syntax>& parts, Scope& scope) {
        Terms terms;
        for (const Syntax& part : parts) {
            terms.push_back(termOf(part, scope));
        }
        return terms;
    }

    Value valueOf(const Syntax& syntax, Scope& scope) {
        const Token& token = syntax.token;
        switch (syntax.kind) {
        case Syntax::NUMBER:
            return token.number;
        case Syntax::NAME:
            return named(token, scope);
        case Syntax::BRACKETS:
            return termOf(syntax.parts[0], scope).value;
        case Syntax::PREFIX:
            return placedAt(token.position,
                            [&] { return prefix(token.text, termOf(syntax.parts[0], scope)); });
        case Syntax::CALL:
            return called(syntax, scope);
        case Syntax::MATRIX: {
            std::vector<Terms> rows;
            for (const Syntax& row : syntax.parts) {
                countTerms(1, token.position);
                rows.push_back(termsOf(row.parts, scope));
            }
            return placedAt(token.position, [&] { return matrixOf(rows); });
        }
        case Syntax::CHAIN: {
            Term term = termOf(syntax.parts[0], scope);
            for (auto link = syntax.parts.begin() + 1; link != syntax.parts.end(); ++link) {
                countTerms(1, link->token.position);
                const Terms parts = termsOf(link->parts, scope);
                term.value =
                    placedAt(link->token.position, [&] { return linked(term, *link, parts); });
            }
            return std::move(term.value);
        }
        default:
            refuseText(token.position,
                       "expected a range only in sum, min, max or merge, and then one formula, as "
                       "in sum(i = -1..1, in.at(i, 0))");
        }
    }

    static Value linked(const Term& left, const Syntax& link, const Terms& parts) {
        if (link.kind == Syntax::INFIX) {
            return infix(link.token.text, left, parts[0]);
        }
        if (link.kind == Syntax::CHANNEL) {
            return left.image()[parts[0].integer()];
        }
        static const Signature OFFSET("dx, dy", {Signature::INTEGER, Signature::INTEGER});
        const Terms offset = OFFSET.completed("at", link.token.position, parts);
        return left.image().at(offset[0].integer(), offset[1].integer());
    }

    Value called(const Syntax& call, Scope& scope) {
        const Token& name = call.token;
        if (const Function* own = functions_.find(name.text, scope.statement)) {
            Terms terms = own->signature.completed(std::string(name.text), name.position,
                                                   termsOf(call.parts, scope));
            Scope inner{own->statement};
            for (size_t i = 0; i < terms.size(); ++i) {
                inner.locals.emplace(own->signature.parameters[i].name, std::move(terms[i].value));
            }
            return termOf(own->body, inner).value;
        }
        const NamedOperation* operation = findOperation(name.text);
        if (operation == nullptr) {
            refuseFunction(name, scope);
        }
        const auto isRange = [](const Syntax& part) { return part.kind == Syntax::RANGE; };
        const bool isLoop = operation->signature.isOpenEnded && call.parts.size() > 1 &&
                            std::all_of(call.parts.begin(), call.parts.end() - 1, isRange);
        if (call.parts.size() == 1 &&
            (name.text == "min" || name.text == "max" || name.text == "sum")) {
            refuseText(name.position,
                       "expected several values or a loop, but found one argument; "
                       "minOf, maxOf and meanOf measure a whole image");
        }
        return applied(*operation, name.position,
                       isLoop ? rounds(call, 0, scope) : termsOf(call.parts, scope));
    }

    Value applied(const NamedOperation& operation, TextPosition position, const Terms& given) {
        Terms terms = operation.signature.completed(operation.name, position, given);
        for (size_t i = 0; i < terms.size(); ++i) {
            weights_.add(terms[i].value, position);
            // Arithmetic may choose between options. Any other operation takes one only where it
            // expects one.
            if (terms[i].isOption && !operation.action &&
                operation.signature.parameters[i].family.empty()) {
                refuseText(terms[i].position, "expected the " +
                                                  operation.signature.parameters[i].name + " of " +
                                                  operation.name + operation.signature.describe() +
                                                  ", but found an option");
            }
        }
        Value value =
            placedAt(position, [&] { return LateCall::orNow(operation, std::move(terms)); });
        weights_.add(value, position);
        return value;
    }

    /// Evaluates the loop's last argument for each value of its counters, from the counter at
    /// `place` on.
    Terms rounds(const Syntax& loop, size_t place, Scope& scope) {
        const Syntax& part = loop.parts[place];
        if (place + 1 == loop.parts.size()) {
            return {termOf(part, scope)};
        }
        const int first = termOf(part.parts[0], scope).integer();
        const int last = termOf(part.parts[1], scope).integer();
        if (last < first) {
            refuseText(part.token.position,
                       format("expected a range that counts up, but found %d..%d", first, last));
        }
        countTerms(1.0 + last - first, part.token.position);
        const std::string counter(part.label);
        auto hidden = scope.locals.extract(counter);
        Terms all;
        ++depth_;
        for (int i = first; i <= last; ++i) {
            scope.locals.insert_or_assign(counter, 1.0 * i);
            const Terms inner = rounds(loop, place + 1, scope);
            all.insert(all.end(), inner.begin(), inner.end());
        }
        --depth_;
        scope.locals.erase(counter);
        scope.locals.insert(std::move(hidden));
        return all;
    }

    [[nodiscard]] std::array<const Names*, 4> otherNames(const Scope& scope) const {
        return {&scope.locals, &given_, &reservedNames(), &constants()};
    }

    [[nodiscard]] const Value* findValue(std::string_view name, const Scope& scope) const {
        const Value* defined = values_.find(name, scope.statement);
        if (defined != nullptr && scope.locals.count(name) == 0) {
            return defined;
        }
        for (const Names* names : otherNames(scope)) {
            if (const auto found = names->find(name); found != names->end()) {
                return &found->second;
            }
        }
        return nullptr;
    }

    [[nodiscard]] bool namesOption(std::string_view name, const Scope& scope) const {
        // Formulas that users have saved may use the options of gray and morphology as plain
        // numbers.
        const std::string_view family = name.substr(0, name.find('_'));
        return family != "GRAY" && family != "ORDER" && family != "MORPH" &&
               optionNames().count(name) > 0 &&
               findValue(name, scope) == &constants().find(name)->second;
    }

    Value named(const Token& name, const Scope& scope) {
        if (const Value* value = findValue(name.text, scope)) {
            // Unlike a matrix of numbers, one of formulas is copied.
            if (std::holds_alternative<Formulas>(*value)) {
                weights_.add(*value, name.position);
            }
            return *value;
        }
        const Function* own = functions_.find(name.text, scope.statement);
        if (const NamedOperation* operation = findOperation(name.text);
            own != nullptr || operation != nullptr) {
            refuseText(name.position,
                       "expected the arguments of " + std::string(name.text) +
                           (own != nullptr ? own->signature : operation->signature).describe() +
                           ", but found none");
        }
        std::vector<std::string> known{"param"};
        values_.listNames(scope.statement, known);
        for (const Names* names : otherNames(scope)) {
            for (const auto& entry : *names) {
                known.push_back(entry.first);
            }
        }
        refuseText(name.position, "expected a known name, but found " + name.describe() +
                                      adviceOn(name.text, known) + hint_);
    }

    [[noreturn]] void refuseFunction(const Token& name, const Scope& scope) const {
        if (functions_.find(name.text, top_.statement) != nullptr) {
            refuseText(name.position, "expected a function from an earlier statement, but found " +
                                          name.describe() +
                                          "; a function cannot call itself or a later one");
        }
        if (findValue(name.text, scope) != nullptr) {
            refuseText(
                name.position,
                name.describe() +
                    " is no function; write .at(dx, dy) for a neighbour, or * for a product");
        }
        std::vector<std::string> known;
        functions_.listNames(scope.statement, known);
        for (const NamedOperation& operation : operations()) {
            known.push_back(operation.name);
        }
        refuseText(name.position, "expected a known function, but found " + name.describe() +
                                      adviceOn(name.text, known) + hint_);
    }

    Names given_;
    bool isFixedPart_;
    Scope top_;
    Definitions<Value> values_;
    Definitions<Function> functions_;
    std::string hint_;
    int depth_ = 0;
    double terms_ = 0;
    WeightCount weights_;
    Script script_;
};

}  // namespace

Script Script::of(std::string_view text) {
    return Expander({}, false).read(text);
}

Expr Expr::parse(const String& text, const std::map<String, Expr>& names) {
    return Expander(names, true).read(text).results.front();
}

std::vector<Expr> Expr::parseAll(const String& text, const std::map<String, Expr>& names) {
    return Expander(names, false).read(text).results;
}

}  // namespace cv::oclfilters
