#pragma once

#include <map>
#include <string>
#include <variant>
#include <vector>

#include "graph/node.hpp"

/// The functions and constants of the text form.
namespace cv::oclfilters {

/// Numbers stay doubles until they meet an image, as they do in C++.
using Value = std::variant<double, Expr, Mat_<double>>;

/// A value, and where its text starts. Each accessor refuses a value of another kind.
struct Term {
    Value value;
    TextPosition position;

    [[nodiscard]] bool isNumber() const { return std::holds_alternative<double>(value); }
    [[nodiscard]] Expr image() const;
    [[nodiscard]] double number() const;
    [[nodiscard]] int integer() const;
    [[nodiscard]] Mat_<double> matrix() const;
};

/// The arguments of a call.
struct Call {
    std::vector<Term> terms;
    /// The matrix elements that the call has used. A name or a size stands for many of them, so the
    /// text's length does not bound them.
    mutable size_t weights = 0;

    [[nodiscard]] Mat_<double> counted(Mat_<double> matrix) const {
        weights += matrix.total();
        return matrix;
    }

    [[nodiscard]] Expr image(size_t i) const { return terms[i].image(); }
    [[nodiscard]] double number(size_t i, double ifAbsent = 0) const {
        return i < terms.size() ? terms[i].number() : ifAbsent;
    }
    [[nodiscard]] int integer(size_t i, int ifAbsent = 0) const {
        return i < terms.size() ? terms[i].integer() : ifAbsent;
    }
};

struct Function {
    const char* parameters;
    size_t fewest;
    size_t most;
    Value (*make)(const Call&);
};

const std::map<std::string, Function, std::less<>>& functions();

/// `in`, `col` and the like, and the names of options.
const std::map<std::string, Value, std::less<>>& predefinedNames();

}  // namespace cv::oclfilters
