#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "graph/node.hpp"

namespace cv::oclfilters {

struct Token {
    enum Kind { NUMBER, NAME, SIGN, END };

    Kind kind;
    std::string_view text;  ///< A typographic sign is given in its ASCII form.
    TextPosition position;
    double number = 0;

    [[nodiscard]] bool is(std::string_view sign) const { return kind == SIGN && text == sign; }
    [[nodiscard]] std::string describe() const;
};

/// The last token is END. Tokens refer to the text.
std::vector<Token> tokenize(std::string_view text);

}  // namespace cv::oclfilters
