#include "pipeline/parse/lexer.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "graph/text.hpp"

namespace cv::oclfilters {
namespace {

using namespace std::string_view_literals;

constexpr std::array SIGNS{"<="sv, ">="sv, "=="sv, "!="sv, "<"sv, ">"sv,  "="sv,
                           "+"sv,  "-"sv,  "*"sv,  "/"sv,  "("sv, ")"sv,  "["sv,
                           "]"sv,  ","sv,  ";"sv,  "%"sv,  "^"sv, ".."sv, "."sv};

/// Signs that a formula has when it is copied from a paper or a web page, and their ASCII forms.
constexpr std::array<std::pair<std::string_view, std::string_view>, 8> TYPOGRAPHIC_SIGNS{
    {{"\u2212", "-"},
     {"\u2013", "-"},
     {"\u00d7", "*"},
     {"\u00b7", "*"},
     {"\u2264", "<="},
     {"\u2265", ">="},
     {"\u2260", "!="},
     {"\u2026", ".."}}};
constexpr std::array SPACES{" "sv, "\t"sv, "\f"sv, "\u00a0"sv, "\u2009"sv, "\u202f"sv, "\u200b"sv};
constexpr std::string_view BYTE_ORDER_MARK = "\ufeff";

// These two avoid the functions of <cctype>, which follow the locale.

bool isDigit(char c) {
    return c >= '0' && c <= '9';
}

bool isLetter(char c) {
    return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_';
}

class Lexer {
public:
    explicit Lexer(std::string_view text) : rest_(text) {}

    Token next() {
        while (skipSomeSpace()) {
        }
        const TextPosition start = position_;
        if (rest_.empty()) {
            return {Token::END, {}, start};
        }
        if (isDigit(rest_[0]) || (rest_[0] == '.' && rest_.size() > 1 && isDigit(rest_[1]))) {
            return number();
        }
        if (isLetter(rest_[0])) {
            size_t length = 1;
            while (length < rest_.size() && (isLetter(rest_[length]) || isDigit(rest_[length]))) {
                ++length;
            }
            return {Token::NAME, take(length), start};
        }
        for (const std::string_view sign : SIGNS) {
            if (skip(sign)) {
                return {Token::SIGN, sign, start};
            }
        }
        for (const auto& [typed, meant] : TYPOGRAPHIC_SIGNS) {
            if (skip(typed)) {
                return {Token::SIGN, meant, start};
            }
        }
        refuseText(start, "expected a name, a number or an operator, but found " + strayByte());
    }

private:
    [[nodiscard]] bool startsWith(std::string_view prefix) const {
        return rest_.substr(0, prefix.size()) == prefix;
    }

    std::string_view take(size_t bytes) {
        const std::string_view taken = rest_.substr(0, bytes);
        rest_.remove_prefix(taken.size());
        for (const char byte : taken) {
            const bool continuesCharacter = (byte & 0xc0) == 0x80;
            position_.column += continuesCharacter ? 0 : 1;
        }
        return taken;
    }

    bool skip(std::string_view prefix) {
        return startsWith(prefix) && !take(prefix.size()).empty();
    }

    bool skipSomeSpace() {
        if (skip("\r\n") || skip("\n") || skip("\r")) {
            position_ = {position_.line + 1, 1};
            return true;
        }
        if (skip(BYTE_ORDER_MARK)) {
            --position_.column;
            return true;
        }
        if (startsWith("#") || startsWith("//")) {
            take(rest_.find_first_of("\r\n"));
            return true;
        }
        return std::any_of(SPACES.begin(), SPACES.end(),
                           [&](std::string_view space) { return skip(space); });
    }

    Token number() {
        Token token{Token::NUMBER, {}, position_};
        const auto [value, length] = leadingNumber(rest_);
        token.number = value;
        // In a range such as 1..9, the first point is not a decimal point.
        const std::string_view last = rest_.substr(std::max<size_t>(length, 1) - 1, 5);
        const bool startsRange = last.substr(0, 2) == ".." && last != "..at(";
        token.text = take(length - (startsRange ? 1 : 0));
        if (length == 0 || std::isinf(static_cast<float>(value))) {
            refuseText(token.position,
                       "expected a number that a float can hold, but found " + token.describe());
        }
        return token;
    }

    [[nodiscard]] std::string strayByte() const {
        const char byte = rest_[0];
        if (byte <= ' ' || byte > '~') {
            return format("byte 0x%02X; names are ASCII, and text is UTF-8", byte & 0xff);
        }
        const char* remedy =
            byte == '?'   ? "; use select(condition, a, b)"
            : byte == '&' ? "; use 'and'"
            : byte == '|' ? "; use 'or' between tests, and + between options"
            : byte == ':'
                ? "; write a channel as in[0], options without cv::, a function as f(x) = 2 * x, "
                  "and a loop as sum(i = 0..3, in.at(i, 0))"
            : byte == '!' ? "; use 'not'"
                          : "";
        return inQuotes(rest_.substr(0, 1)) + remedy;
    }

    std::string_view rest_;
    TextPosition position_{1, 1};
};

}  // namespace

std::string Token::describe() const {
    return kind == END ? "the end of the text" : inQuotes(text);
}

std::vector<Token> tokenize(std::string_view text) {
    if (text.size() > limits::TEXT_BYTES) {
        refuseText({1, 1}, format("the text has %zu bytes; the limit is %d", text.size(),
                                  limits::TEXT_BYTES));
    }
    Lexer lexer(text);
    std::vector<Token> tokens{lexer.next()};
    while (tokens.back().kind != Token::END) {
        tokens.push_back(lexer.next());
    }
    return tokens;
}

}  // namespace cv::oclfilters
