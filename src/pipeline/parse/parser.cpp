#include "pipeline/parse/parser.hpp"

#include <algorithm>
#include <utility>

#include "graph/text.hpp"
#include "pipeline/parse/advice.hpp"

namespace cv::oclfilters {
namespace {

using Signs = std::initializer_list<std::string_view>;

class Parser {
public:
    Parser(std::string_view text, const Vocabulary& vocabulary, size_t mostResults)
        : tokens_(tokenize(text)), vocabulary_(vocabulary), mostResults_(mostResults) {}

    Statement statement() {
        while (accept(";")) {
        }
        if (peek().kind == Token::END) {
            refuseText(peek().position,
                       "expected a formula for the result, but found " + peek().describe() + hint_);
        }
        hint_.clear();
        locals_.clear();
        defined_ = {};
        const bool isParameter = peek().text == "param" && !peek(1).is("=");
        Statement read = isParameter || startsDefinition() ? definition(isParameter) : results();
        read.hint = hint_;
        return read;
    }

private:
    [[nodiscard]] const Token& peek(size_t ahead = 0) const {
        return tokens_[std::min(next_ + ahead, tokens_.size() - 1)];
    }

    const Token& take() { return tokens_[next_++]; }

    [[nodiscard]] bool startsLine() const {
        return peek().position.line > tokens_[next_ - 1].position.line;
    }

    [[nodiscard]] bool isOneOf(Signs signs) const {
        return std::any_of(signs.begin(), signs.end(),
                           [&](std::string_view sign) { return peek().is(sign); });
    }

    [[nodiscard]] bool isValue(std::string_view name) const {
        return vocabulary_.isValue(name) || std::count(locals_.begin(), locals_.end(), name) > 0;
    }

    [[noreturn]] void refuse(const std::string& expected, const std::string& advice = "") const {
        refuseText(peek().position,
                   "expected " + expected + ", but found " + peek().describe() + advice);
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

    [[nodiscard]] bool startsDefinition() const {
        size_t ahead = 1;
        if (peek(ahead).is("(")) {
            do {
                ++ahead;
            } while (peek(ahead).kind == Token::NAME || peek(ahead).is(","));
            ahead = peek(ahead).is(")") ? ahead + 1 : 0;
        }
        return peek().kind == Token::NAME && peek(ahead).is("=");
    }

    const Token& newName() {
        if (peek().kind != Token::NAME || peek().text == "param" ||
            vocabulary_.isReserved(peek().text)) {
            refuse("a name of your own");
        }
        return take();
    }

    /// Reads the name of a function's argument or of a loop's counter.
    std::string_view newLocal() {
        if (locals_.size() == limits::TEXT_NESTING) {
            refuseText(peek().position, format("the limit is %d arguments and counters at once",
                                               limits::TEXT_NESTING));
        }
        return locals_.emplace_back(newName().text);
    }

    Statement definition(bool isParameter) {
        next_ += isParameter ? 1 : 0;
        Statement read{isParameter ? Statement::PARAMETER : Statement::VALUE, newName()};
        if (!isParameter && peek().is("(")) {
            read.kind = Statement::FUNCTION;
            read.arguments = list("(", ")", [&] {
                if (std::count(locals_.begin(), locals_.end(), peek().text) > 0) {
                    refuse("a new name for each argument");
                }
                return newLocal();
            });
        } else {
            defined_ = read.name.text;
        }
        expect("=");
        read.formulas.push_back(expression());
        if (!accept(";") && !startsLine() && peek().kind != Token::END) {
            refuse("an operator or ';'");
        }
        return read;
    }

    Statement results() {
        Statement read{Statement::RESULTS, peek()};
        read.formulas.push_back(expression());
        while (peek().is(",")) {
            checkComma(read.formulas.size());
            ++next_;
            read.formulas.push_back(expression());
        }
        const bool ended = peek().is(";");
        while (accept(";")) {
        }
        if (peek().kind != Token::END) {
            refuse(
                ended ? "nothing after the result" : "an operator or the end of the text",
                peek().is("=") ? "; only a name or a function such as f(a, b) can be defined" : "");
        }
        return read;
    }

    /// Checks the comma that follows this many results.
    void checkComma(size_t results) const {
        const Token& before = tokens_[next_ - 1];
        if (before.kind == Token::NUMBER && peek(1).kind == Token::NUMBER &&
            before.text.data() + before.text.size() + 1 == peek(1).text.data()) {
            refuseText(peek().position,
                       "expected an operator, but found a comma inside a number; write a point as "
                       "in 0.5, or a space between two results");
        }
        if (results == mostResults_) {
            refuseText(peek().position, results == 1 ? "expected one result, but found several"
                                                     : format("the limit is %zu results", results));
        }
    }

    Syntax nested(Syntax (Parser::*read)()) {
        if (nesting_++ > limits::TEXT_NESTING) {
            refuseText(peek().position, format("the limit of nesting is %d", limits::TEXT_NESTING));
        }
        Syntax inner = (this->*read)();
        --nesting_;
        return inner;
    }

    static void append(Syntax& left, Syntax link) {
        if (left.kind != Syntax::CHAIN) {
            Syntax chain{Syntax::CHAIN, left.token};
            chain.parts.push_back(std::move(left));
            left = std::move(chain);
        }
        left.parts.push_back(std::move(link));
    }

    static Syntax around(Syntax::Kind kind, const Token& token, Syntax part) {
        Syntax outer{kind, token};
        outer.parts.push_back(std::move(part));
        return outer;
    }

    void appendInfix(Syntax& left, Syntax (Parser::*operand)()) {
        const Token& sign = take();
        append(left, around(Syntax::INFIX, sign, (this->*operand)()));
    }

    /// A text may use `and` and `or` as names, so a line that starts with one may be a statement.
    [[nodiscard]] bool isInfixWord(std::string_view word) const {
        return peek().text == word && !(nesting_ == 1 && startsLine() &&
                                        (isValue(word) || word == defined_ || startsDefinition()));
    }

    Syntax expression() { return nested(&Parser::either); }

    Syntax either() {
        Syntax left = both();
        while (isInfixWord("or")) {
            appendInfix(left, &Parser::both);
        }
        return left;
    }

    Syntax both() {
        Syntax left = negation();
        while (isInfixWord("and")) {
            appendInfix(left, &Parser::negation);
        }
        return left;
    }

    Syntax negation() {
        if (peek().text != "not" || isValue("not")) {
            return comparison();
        }
        const Token& word = take();
        return around(Syntax::PREFIX, word, nested(&Parser::negation));
    }

    Syntax comparison() {
        const Signs signs{"<", "<=", ">", ">=", "==", "!="};
        Syntax left = sum();
        if (isOneOf(signs)) {
            appendInfix(left, &Parser::sum);
        }
        if (isOneOf(signs)) {
            refuseText(peek().position, "comparisons do not chain; write a < b and b < c");
        }
        return left;
    }

    Syntax sum() {
        Syntax left = product();
        while (isOneOf({"+", "-"})) {
            if (nesting_ == 1 && startsLine()) {
                hint_ = format(
                    " (line %d starts with a sign, so it goes on with the line before "
                    "unless that ends in ';')",
                    peek().position.line);
            }
            appendInfix(left, &Parser::product);
        }
        return left;
    }

    Syntax product() {
        Syntax left = signedTerm();
        while (isOneOf({"*", "/", "%"})) {
            if (peek().is("*") && peek(1).is("*")) {
                refuseText(peek().position,
                           "expected an operator, but found '**'; use ^ for a power");
            }
            appendInfix(left, &Parser::signedTerm);
        }
        return left;
    }

    Syntax signedTerm() {
        const Token minus{Token::SIGN, "-", peek().position};
        bool isNegative = false;
        while (isOneOf({"+", "-"})) {
            isNegative = isNegative != take().is("-");
        }
        Syntax term = suffixed();
        if (peek().is("^")) {
            appendInfix(term, &Parser::exponent);
        }
        return isNegative ? around(Syntax::PREFIX, minus, std::move(term)) : std::move(term);
    }

    Syntax exponent() { return nested(&Parser::signedTerm); }

    Syntax suffixed() {
        Syntax term = primary();
        while (isOneOf({"[", "."})) {
            const Token& sign = take();
            if (sign.is("[")) {
                append(term, around(Syntax::CHANNEL, sign, expression()));
                expect("]");
            } else if (peek().text == "at") {
                ++next_;
                append(term, {Syntax::AT, sign, arguments()});
            } else {
                refuse("'at'", adviceOn(peek().text));
            }
        }
        return term;
    }

    Syntax primary() {
        const Token& token = peek();
        if (token.kind == Token::NUMBER) {
            return {Syntax::NUMBER, take()};
        }
        if (token.kind == Token::NAME) {
            ++next_;
            // After a value's name, a bracket on the next line starts a new statement.
            const bool isCall = peek().is("(") && !(startsLine() && isValue(token.text));
            return isCall ? Syntax{Syntax::CALL, token, arguments()} : Syntax{Syntax::NAME, token};
        }
        if (accept("(")) {
            Syntax inner = around(Syntax::BRACKETS, token, expression());
            expect(")");
            return inner;
        }
        if (!token.is("[")) {
            refuse("a number, a name or '('");
        }
        // One row needs no brackets of its own.
        const auto row = [&] {
            return Syntax{Syntax::ROW, token, list("[", "]", [&] { return expression(); })};
        };
        return peek(1).is("[") ? Syntax{Syntax::MATRIX, token, list("[", "]", row)}
                               : around(Syntax::MATRIX, token, row());
    }

    std::vector<Syntax> arguments() {
        const size_t outerLocals = locals_.size();
        std::vector<Syntax> all = list("(", ")", [&] { return argument(); });
        locals_.resize(outerLocals);
        return all;
    }

    Syntax argument() {
        const size_t start = next_;
        const bool hasLabel = peek().kind == Token::NAME && peek(1).is("=");
        next_ += hasLabel ? 2 : 0;
        Syntax value = expression();
        if (peek().is("..")) {
            if (!hasLabel) {
                refuseText(tokens_[start].position,
                           "expected a counter before the range, as in i = -1..1");
            }
            const size_t end = std::exchange(next_, start);
            newLocal();
            next_ = end + 1;
            value = around(Syntax::RANGE, tokens_[start], std::move(value));
            value.parts.push_back(expression());
        }
        value.label = hasLabel ? tokens_[start].text : std::string_view();
        return value;
    }

    std::vector<Token> tokens_;
    const Vocabulary& vocabulary_;
    size_t mostResults_;
    size_t next_ = 0;
    int nesting_ = 0;
    std::string hint_;
    std::vector<std::string_view> locals_;
    std::string_view defined_;  ///< The value that this statement names.
};

}  // namespace

void parseStatements(std::string_view text, const Vocabulary& vocabulary, size_t mostResults,
                     const std::function<void(Statement)>& take) {
    Parser parser(text, vocabulary, mostResults);
    for (bool hasEnded = false; !hasEnded;) {
        Statement statement = parser.statement();
        hasEnded = statement.kind == Statement::RESULTS;
        take(std::move(statement));
    }
}

}  // namespace cv::oclfilters
