#pragma once

#include <map>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "graph/node.hpp"

/// The values in the text of a formula, and how a call's values become the arguments of a C++
/// function.
namespace cv::oclfilters {

/// A matrix that holds formulas, row by row.
struct Formulas {
    std::vector<Expr> entries;
    int columns;
    /// If a shape such as MORPH_RECT is set, the two entries are the sides of a structuring
    /// element.
    std::optional<int> shape{};
};

/// Numbers stay doubles until they meet an image, as they do in C++.
using Value = std::variant<double, Expr, Mat_<double>, Formulas>;

/// A value, and where its text starts. Each accessor refuses a value of another kind.
struct Term {
    Value value;
    TextPosition position;
    bool isDigits = false;     ///< Whether it is a number that is written in digits.
    std::string_view label{};  ///< The name, if this is an argument that is given by name.
    bool isOption = false;     ///< Whether it is a name such as INTER_AREA.

    [[nodiscard]] bool isNumber() const { return std::holds_alternative<double>(value); }
    [[nodiscard]] bool isMatrix() const {
        return !isNumber() && !std::holds_alternative<Expr>(value);
    }
    /// Whether it has pixels, and is not just one number for the whole call.
    [[nodiscard]] bool isImage() const;
    [[nodiscard]] bool isConstant() const;
    /// Whether it is one number that waits for a parameter's value or an image's size.
    [[nodiscard]] bool isLate() const { return !isConstant() && !isMatrix() && !isImage(); }
    [[nodiscard]] Expr image() const;
    [[nodiscard]] double number() const;
    [[nodiscard]] int integer() const;
    /// The whole number for a window or an option. A formula is rounded, but a plain number must be
    /// whole.
    [[nodiscard]] int rounded() const;
    [[nodiscard]] Mat_<double> matrix() const;
    /// The entries of a matrix, which must have this many columns, or one row.
    [[nodiscard]] std::vector<Expr> entries(int columns) const;
};

using Terms = std::vector<Term>;

/// Counts the matrix elements in a text. One name or size can stand for many elements, so the
/// length of the text does not bound them.
class WeightCount {
public:
    /// Refuses the matrix that passes the limit.
    void add(const Value& value, TextPosition position);

private:
    size_t count_ = 0;
};

/// One operation on two terms. Numbers are added, subtracted, multiplied and divided in double.
Value combined(Op op, const Term& a, const Term& b);

/// A matrix of numbers if all its entries are constants, and otherwise one of formulas.
Value matrixOf(const std::vector<Terms>& rows);

/// A structuring element, whose sides may be formulas.
Value elementOf(int shape, const Term& width, const Term& height);

/// The names of options, such as INTER_AREA.
const std::map<std::string, int, std::less<>>& optionNames();

struct Signature {
    enum Kind {
        IMAGE,
        NUMBER,
        INTEGER,
        MATRIX,
        LINE,     ///< A matrix of one row or one column.
        ENTRIES,  ///< A matrix whose entries may be formulas.
        ELEMENT   ///< A matrix, or a number for a square of ones.
    };

    struct Parameter {
        std::string name;
        Kind kind;
        std::string family;  ///< How the names of its options start, if it has any.
        /// The default: a number, an option or an earlier parameter. It is empty if there is none.
        std::string fallback;

        /// An option by its name, and any other value as a number.
        [[nodiscard]] std::string spell(double value) const;
    };

    std::vector<Parameter> parameters;
    bool isOpenEnded = false;  ///< The last parameter may be repeated.

    /// `text` lists `name`, `name = fallback` or `name: FAMILY_`, and may end in `...`. Parameters
    /// past the end of `kinds` are images.
    Signature(std::string_view text, const std::vector<Kind>& kinds);

    [[nodiscard]] Kind kindAt(size_t place) const {
        return parameters[std::min(place, parameters.size() - 1)].kind;
    }

    /// Each parameter's name, with its fallback.
    [[nodiscard]] std::vector<std::string> spelledOut() const;
    [[nodiscard]] std::string describe() const;

    /// Puts named terms in their places, adds the fallbacks, and turns a number that stands for an
    /// element into its matrix. Refuses too few terms and too many.
    [[nodiscard]] Terms completed(const std::string& name, TextPosition position,
                                  const Terms& given) const;
};

}  // namespace cv::oclfilters
