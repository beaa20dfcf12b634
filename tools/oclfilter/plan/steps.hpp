#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include <opencv2/oclfilters.hpp>

namespace oclfilter {

using cv::oclfilters::Expr;
using Names = std::map<std::string, Expr>;

/// The name under which a short step finds the full scale of the picture so far.
constexpr const char* WHITE_SO_FAR = "white_";

/// `name`, `name:arg,arg` or a formula.
struct Step {
    std::string label;  ///< What messages call it.
    std::string formula;
    std::string name;   ///< Empty unless it was typed in one of the two short forms.
    cv::Size fitsInto;  ///< The size that a `fit` step asks for.
    bool keepsParameters = false;

    /// Whether a word of the formula, outside its comments, matches the pattern.
    [[nodiscard]] bool mentions(const std::string& pattern) const;

    /// These two take names that are separated by |.
    [[nodiscard]] bool calls(const std::string& functions) const;
    [[nodiscard]] bool isOneOf(const std::string& names) const;

    /// `definitions` go before the formula, and may replace the functions that it calls.
    [[nodiscard]] std::vector<Expr> resultsWith(const Names& names,
                                                const std::string& definitions = "") const;
};

/// The steps of a command line, with the numbers that it sets. Refuses any with a mistake.
struct Steps {
    std::vector<Step> all;
    std::map<std::string, double> values;
    size_t resultCount = 1;

    /// @param file Has the first steps, or is empty.
    /// @param arguments Each may hold a list, such as `gray gaussian:2`.
    /// @param settings Such as `sigma=2`.
    Steps(const std::string& file, const std::vector<std::string>& arguments,
          const std::vector<std::string>& settings, size_t inputCount);

    [[nodiscard]] bool mentions(const std::string& pattern) const;

private:
    void add(const std::string& typed, const std::string& place);
    void addFile(const std::string& file);
    void set(const std::string& setting);
    void check(size_t inputCount);

    std::string lastTyped_;
};

/// A number as people type it, or none.
std::optional<double> numberIn(const std::string& text);

}  // namespace oclfilter
