#include "pipeline/parse/parser.hpp"

#include <optional>

#include "graph/builtin.hpp"
#include "graph/operations.hpp"
#include "graph/text.hpp"
#include "opencv2/oclfilters/error.hpp"
#include "pipeline/parse/lexer.hpp"

namespace cv::oclfilters {
namespace {

constexpr std::initializer_list<Op> COMPARISONS{Op::LESS,          Op::LESS_EQUAL, Op::GREATER,
                                                Op::GREATER_EQUAL, Op::EQUAL,      Op::NOT_EQUAL};

/// Runs a function of the C++ form for the text at `position`. Its node, or its refusal, gets that
/// position.
template <class Make>
Value placedAt(TextPosition position, const Make& make) {
    try {
        Value value = make();
        if (const auto* image = std::get_if<Expr>(&value)) {
            ExprNode node = ExprNode::of(*image);
            node.action.position = position;
            return ExprNode::make(std::move(node.action), std::move(node.operands));
        }
        return value;
    } catch (const ArgumentError& error) {
        if (error.problem == ArgumentError::BAD_TEXT) {
            throw;
        }
        refuseText(position, error.err);
    }
}

Value combine(Op op, const Term& a, const Term& b) {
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

/// A text may hide these, so that a new option breaks no formula.
const Names& options() {
    static const Names BY_NAME = [] {
        Names names;
        for (const auto& [name, value] : optionNames()) {
            names.emplace(name, 1.0 * value);
        }
        return names;
    }();
    return BY_NAME;
}

template <class Map>
void addKeys(const Map& map, std::vector<std::string>& keys) {
    for (const auto& entry : map) {
        keys.push_back(entry.first);
    }
}

class Parser {
public:
    /// A fixed part of a larger formula has one result, and no parameters.
    Parser(std::string_view text, const std::map<String, Expr>& given, bool isFixedPart)
        : tokens_(tokenize(text)), given_(given.begin(), given.end()), isFixedPart_(isFixedPart) {}

    Script script() {
        while (true) {
            while (accept(";")) {
            }
            if (peek().text == "param" && !peek(1).is("=")) {
                parameter();
            } else if (peek().kind == Token::NAME && peek(1).is("=")) {
                const std::string name = newName();
                hint_.clear();
                names_.insert_or_assign(name, expression().value);
            } else {
                break;
            }
            if (!accept(";") && !startsLine() && peek().kind != Token::END) {
                refuse("an operator or ';'");
            }
        }
        if (peek().kind == Token::END) {
            refuseText(peek().position,
                       "expected a formula for the result, but found " + peek().describe() + hint_);
        }
        hint_.clear();
        std::vector<Expr> results{expression().image()};
        while (peek().is(",")) {
            checkComma(results.size());
            ++next_;
            results.push_back(expression().image());
        }
        const bool ended = peek().is(";");
        while (accept(";")) {
        }
        if (peek().kind != Token::END) {
            refuse(ended ? "nothing after the result" : "an operator or the end of the text");
        }
        return {std::move(results), std::move(parameters_)};
    }

private:
    [[nodiscard]] const Token& peek(size_t ahead = 0) const {
        return tokens_[std::min(next_ + ahead, tokens_.size() - 1)];
    }

    [[nodiscard]] bool startsLine() const {
        return peek().position.line > tokens_[next_ - 1].position.line;
    }

    [[noreturn]] void refuse(const std::string& expected) const {
        refuseText(peek().position, "expected " + expected + ", but found " + peek().describe());
    }

    /// For the comma after this many results.
    void checkComma(size_t results) const {
        const Token& before = tokens_[next_ - 1];
        if (before.kind == Token::NUMBER && peek(1).kind == Token::NUMBER &&
            before.text.data() + before.text.size() + 1 == peek(1).text.data()) {
            refuseText(peek().position,
                       "expected an operator, but found a comma inside a number; write a point as "
                       "in 0.5, or a space between two results");
        }
        if (results == limits::RESULTS || isFixedPart_) {
            refuseText(peek().position, isFixedPart_
                                            ? "expected one result, but found several"
                                            : format("the limit is %d results", limits::RESULTS));
        }
    }

    bool accept(std::string_view sign) {
        const bool found = peek().is(sign);
        next_ += found ? 1 : 0;
        return found;
    }

    void expect(std::string_view sign) {
        if (!accept(sign)) {
            refuse(inQuotes(sign));
        }
    }

    [[nodiscard]] std::optional<Op> peekOperator(std::initializer_list<Op> choices) const {
        for (const Op op : choices) {
            if (peek().is(spelling(op))) {
                return op;
            }
        }
        return std::nullopt;
    }

    /// Reads a name and the `=` after it.
    std::string newName() {
        const Token& name = peek();
        if (name.kind != Token::NAME || name.text == "param" ||
            reservedNames().count(name.text) > 0) {
            refuse("a name of your own");
        }
        ++next_;
        expect("=");
        return std::string(name.text);
    }

    void parameter() {
        ++next_;
        const TextPosition position = peek().position;
        const std::string name = newName();
        if (names_.count(name) > 0) {
            refuseText(position, "expected a new name, but " + inQuotes(name) + " is taken");
        }
        if (parameters_.size() == limits::PARAMETERS) {
            refuseText(position, format("the limit is %d parameters", limits::PARAMETERS));
        }
        const double value = expression().number();
        names_.emplace(name,
                       parameters_.emplace_back(isFixedPart_ ? value : Expr::param(name, value)));
    }

    Term expression() {
        if (nesting_++ > limits::TEXT_NESTING) {
            refuseText(peek().position, format("the limit of nesting is %d", limits::TEXT_NESTING));
        }
        Term left = sum();
        if (const auto op = peekOperator(COMPARISONS)) {
            left = infix(*op, left, &Parser::sum);
        }
        if (peekOperator(COMPARISONS)) {
            refuseText(peek().position,
                       "comparisons do not chain; write (a < b) * (b < c) for both");
        }
        --nesting_;
        return left;
    }

    Term infix(Op op, const Term& left, Term (Parser::*operand)()) {
        const TextPosition position = tokens_[next_++].position;
        const Term right = (this->*operand)();
        return {placedAt(position, [&] { return combine(op, left, right); }), left.position};
    }

    Term sum() {
        Term left = product();
        while (const auto op = peekOperator({Op::ADD, Op::SUBTRACT})) {
            if (nesting_ == 1 && startsLine()) {
                hint_ = format(
                    " (line %d starts with a sign, so it goes on with the line before "
                    "unless that ends in ';')",
                    peek().position.line);
            }
            left = infix(*op, left, &Parser::product);
        }
        return left;
    }

    Term product() {
        Term left = signedTerm();
        while (const auto op = peekOperator({Op::MULTIPLY, Op::DIVIDE})) {
            left = infix(*op, left, &Parser::signedTerm);
        }
        return left;
    }

    Term signedTerm() {
        const TextPosition position = peek().position;
        bool negative = false;
        while (const auto sign = peekOperator({Op::ADD, Op::SUBTRACT})) {
            negative = negative != (sign == Op::SUBTRACT);
            ++next_;
        }
        Term term = suffixed();
        if (!negative) {
            return term;
        }
        const auto negate = [&] { return term.isNumber() ? Value(-term.number()) : -term.image(); };
        return {placedAt(position, negate), position};
    }

    Term suffixed() {
        Term term = primary();
        while (true) {
            const TextPosition position = peek().position;
            if (accept("[")) {
                const int channel = expression().integer();
                expect("]");
                term.value = placedAt(position, [&] { return term.image()[channel]; });
            } else if (accept(".")) {
                if (peek().text != "at") {
                    refuse("'at'");
                }
                static const Signature OFFSET("dx, dy", {Signature::INTEGER, Signature::INTEGER});
                const Terms offset = argumentsOf(tokens_[next_++], OFFSET);
                term.value = placedAt(position, [&] {
                    return term.image().at(offset[0].integer(), offset[1].integer());
                });
            } else {
                return term;
            }
        }
    }

    Term primary() {
        const Token& token = peek();
        if (token.kind == Token::NUMBER) {
            ++next_;
            return {token.number, token.position, true};
        }
        if (token.kind == Token::NAME) {
            ++next_;
            // A bracket on the next line starts a new statement.
            const bool isCall = peek().is("(") && (peek().position.line == token.position.line ||
                                                   findName(token.text) == nullptr);
            return {isCall ? call(token) : named(token), token.position};
        }
        if (accept("(")) {
            Value inner = expression().value;
            expect(")");
            return {std::move(inner), token.position};
        }
        if (!token.is("[")) {
            refuse("a number, a name or '('");
        }
        // One row needs no brackets of its own.
        const auto row = [&] { return list("[", "]", [&] { return expression(); }); };
        const std::vector<Terms> rows =
            peek(1).is("[") ? list("[", "]", row) : std::vector<Terms>{row()};
        return {placedAt(token.position, [&] { return matrixOf(rows); }), token.position};
    }

    template <class Element>
    auto list(std::string_view open, std::string_view close, const Element& element)
        -> std::vector<decltype(element())> {
        expect(open);
        std::vector<decltype(element())> elements;
        while (!accept(close)) {
            elements.push_back(element());
            if (!accept(",") && !peek().is(close)) {
                refuse("',' or " + inQuotes(close));
            }
        }
        return elements;
    }

    Terms argumentsOf(const Token& name, const Signature& signature) {
        return signature.completed(std::string(name.text), name.position,
                                   list("(", ")", [&] { return expression(); }));
    }

    /// A name or a size stands for many matrix elements, so the text's length does not bound them.
    void countWeights(const Value& value, TextPosition position) {
        const auto* matrix = std::get_if<Mat_<double>>(&value);
        weights_ += matrix != nullptr ? matrix->total() : 0;
        if (weights_ > limits::TEXT_WEIGHTS) {
            refuseText(position, format("the limit is %d matrix elements over all calls",
                                        limits::TEXT_WEIGHTS));
        }
    }

    Value call(const Token& name) {
        const NamedOperation* function = findOperation(name.text);
        if (function == nullptr) {
            if (findName(name.text) != nullptr) {
                refuseText(name.position, name.describe() +
                                              " is no function; write .at(dx, dy) "
                                              "for a neighbour, or * for a product");
            }
            std::vector<std::string> known;
            for (const NamedOperation& operation : operations()) {
                known.push_back(operation.name);
            }
            refuseUnknown(name, "function", known);
        }
        const Terms terms = argumentsOf(name, function->signature);
        for (const Term& term : terms) {
            countWeights(term.value, name.position);
        }
        Value value = placedAt(name.position, [&] { return function->make(terms); });
        countWeights(value, name.position);
        return value;
    }

    [[nodiscard]] const Value* findName(std::string_view name) const {
        for (const auto* names : {&names_, &given_, &reservedNames(), &options()}) {
            if (const auto found = names->find(name); found != names->end()) {
                return &found->second;
            }
        }
        return nullptr;
    }

    [[nodiscard]] Value named(const Token& name) const {
        if (const Value* value = findName(name.text)) {
            return *value;
        }
        if (const NamedOperation* function = findOperation(name.text)) {
            refuse("the arguments of " + function->name + function->signature.describe());
        }
        std::vector<std::string> known{"param"};
        addKeys(names_, known);
        addKeys(given_, known);
        addKeys(reservedNames(), known);
        addKeys(options(), known);
        refuseUnknown(name, "name", known);
    }

    [[noreturn]] void refuseUnknown(const Token& name, const std::string& kind,
                                    const std::vector<std::string>& known) const {
        refuseText(name.position, "expected a known " + kind + ", but found " + name.describe() +
                                      "; the nearest is " +
                                      inQuotes(nearestName(name.text, known)) + hint_);
    }

    std::vector<Token> tokens_;
    Names given_;
    bool isFixedPart_;
    size_t next_ = 0;
    int nesting_ = 0;
    size_t weights_ = 0;
    std::string hint_;  ///< A likely cause of mistakes in this statement.
    Names names_;
    std::vector<Expr> parameters_;
};

}  // namespace

Script parseScript(std::string_view text) {
    return Parser(text, {}, false).script();
}

Expr Expr::parse(const String& text, const std::map<String, Expr>& names) {
    return Parser(text, names, true).script().results.front();
}

std::vector<Expr> Expr::parseAll(const String& text, const std::map<String, Expr>& names) {
    return Parser(text, names, false).script().results;
}

}  // namespace cv::oclfilters
