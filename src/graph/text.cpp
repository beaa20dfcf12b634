#include "graph/text.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <climits>
#include <cmath>
#include <cstring>
#include <locale>
#include <sstream>

#include "core/arguments.hpp"

namespace cv::oclfilters {
namespace {

constexpr size_t SHOWN_CHARACTERS = 40;

/// Insertions, deletions, replacements and swaps of neighbours, ignoring case.
int typingMistakes(std::string_view typed, std::string_view meant) {
    const std::string a = toLowerCase(std::string(typed.substr(0, SHOWN_CHARACTERS)));
    const std::string b = toLowerCase(std::string(meant.substr(0, SHOWN_CHARACTERS)));
    std::array<std::array<int, SHOWN_CHARACTERS + 1>, SHOWN_CHARACTERS + 1> cost;
    for (size_t i = 0; i <= a.size(); ++i) {
        for (size_t j = 0; j <= b.size(); ++j) {
            if (i == 0 || j == 0) {
                cost[i][j] = static_cast<int>(i + j);
                continue;
            }
            cost[i][j] = std::min({cost[i - 1][j] + 1, cost[i][j - 1] + 1,
                                   cost[i - 1][j - 1] + (a[i - 1] == b[j - 1] ? 0 : 1)});
            if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1]) {
                cost[i][j] = std::min(cost[i][j], cost[i - 2][j - 2] + 1);
            }
        }
    }
    // A name that is cut short or drawn out, such as gauss or GaussianBlur, is one mistake. So is
    // an option with no family, such as BGR2HSV.
    const size_t common = std::min(a.size(), b.size());
    const bool isStem = common >= 4 && a.compare(0, common, b, 0, common) == 0;
    const bool lacksFamily = b.find('_') != std::string::npos && b.substr(b.find('_') + 1) == a;
    return std::min(cost[a.size()][b.size()], isStem || lacksFamily ? 1 : INT_MAX);
}

}  // namespace

std::string TextPosition::describe() const {
    return format("line %d, column %d", line, column);
}

void refuseText(TextPosition position, const std::string& problem) {
    if (position.line == 0) {
        Arguments("Expr").refuse(problem);
    }
    Arguments("Pipeline::parse")
        .refuse(position.describe() + ": " + problem, ArgumentError::BAD_TEXT);
}

unsigned bitsOf(float number) {
    unsigned bits = 0;
    std::memcpy(&bits, &number, sizeof bits);
    return bits;
}

std::string shortestDecimal(float number) {
    std::array<char, 32> digits{};
    return {digits.data(), std::to_chars(digits.data(), digits.data() + digits.size(), number).ptr};
}

LeadingNumber leadingNumber(std::string_view text) {
    const auto after = [&](size_t at, std::string_view oneOf) {
        return at < text.size() && oneOf.find(text[at]) != std::string_view::npos ? at + 1 : at;
    };
    const auto afterDigits = [&](size_t at) {
        return std::min(text.find_first_not_of("0123456789", at), text.size());
    };
    const size_t start = after(0, "-");
    const size_t point = afterDigits(start);
    const size_t fraction = after(point, ".");
    size_t end = afterDigits(fraction);
    if (point == start && end == fraction) {
        return {0, 0};
    }
    if (const size_t sign = after(end, "eE"), power = after(sign, "+-");
        sign > end && afterDigits(power) > power) {
        end = afterDigits(power);
    }
    std::istringstream digits{std::string(text.substr(0, end))};
    digits.imbue(std::locale::classic());
    double value = 0;
    return {digits >> value ? value : INFINITY, end};
}

std::string inQuotes(std::string_view name) {
    return "'" + std::string(name.substr(0, SHOWN_CHARACTERS)) +
           (name.size() > SHOWN_CHARACTERS ? "...'" : "'");
}

std::string bracketed(const std::vector<std::string>& arguments) {
    std::string text;
    for (const std::string& argument : arguments) {
        text += (text.empty() ? "" : ", ") + argument;
    }
    return "(" + text + ")";
}

std::string suggestion(std::string_view typed, const std::vector<std::string>& known) {
    // One mistake for every four letters is taken for a typo. With more, another word was meant.
    int fewest = static_cast<int>(std::min(typed.size(), SHOWN_CHARACTERS) + 1) / 4 + 1;
    std::string text;
    for (const std::string& name : known) {
        if (const int mistakes = typingMistakes(typed, name); mistakes < fewest) {
            fewest = mistakes;
            text = "; the nearest is " + inQuotes(name);
        }
    }
    return text;
}

}  // namespace cv::oclfilters
