#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "pipeline/parse/lexer.hpp"

namespace cv::oclfilters {

/// A formula as it is written, before its names have a meaning.
struct Syntax {
    enum Kind {
        NUMBER,
        NAME,
        BRACKETS,
        PREFIX,
        CALL,
        RANGE,   ///< An argument such as `i = 1..9`, whose parts are its two ends.
        MATRIX,  ///< Its parts are rows.
        ROW,
        /// A first part, and then parts of the kinds below that each act on the value so far. It is
        /// flat, so a sum of thousands of terms is no deeper than one of two.
        CHAIN,
        INFIX,
        CHANNEL,
        AT
    };

    Kind kind;
    Token token;
    std::vector<Syntax> parts{};
    std::string_view label{};  ///< The name, if this is an argument that is given by name.
};

struct Statement {
    enum Kind { VALUE, PARAMETER, FUNCTION, RESULTS };

    Kind kind;
    Token name;
    std::vector<std::string_view> arguments{};  ///< Only a function has arguments.
    std::vector<Syntax> formulas{};             ///< Only RESULTS may have several.
    std::string hint{};  ///< A likely cause, to add to a message about an unknown name.
};

/// What the parser must know of the names so far, since they decide where a statement ends.
struct Vocabulary {
    std::function<bool(std::string_view)> isValue;
    std::function<bool(std::string_view)> isReserved;
};

/// Hands over each statement as soon as it is read, and last the results, of which there are at
/// most `mostResults`. The grammar is in docs/language.md.
void parseStatements(std::string_view text, const Vocabulary& vocabulary, size_t mostResults,
                     const std::function<void(Statement)>& take);

}  // namespace cv::oclfilters
