#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "core/operation.hpp"
#include "opencv2/oclfilters/expr.hpp"

namespace cv::oclfilters {

class FormulaBuilder;

/// A value of a FormulaBuilder for each channel.
using Channels = std::vector<int>;

/// One of the library's filters as a node, with its arguments settled.
class Builtin {
public:
    /// What the filter's operation can write.
    enum class Output {
        ANY_DEPTH,
        OWN_DEPTH_OR_FLOAT,
        SOURCE_VALUES  ///< It picks among its source's values, and keeps their depth.
    };

    /// Two nodes with the same name and arguments are one.
    Builtin(std::string name, std::vector<double> arguments)
        : name_(std::move(name)), arguments_(std::move(arguments)) {}
    virtual ~Builtin() = default;

    [[nodiscard]] const std::string& name() const { return name_; }
    [[nodiscard]] const std::vector<double>& arguments() const { return arguments_; }

    [[nodiscard]] virtual Output output() const { return Output::ANY_DEPTH; }
    [[nodiscard]] virtual int channels(int argumentChannels) const { return argumentChannels; }

    /// The arithmetic follows `argumentDepth`. The source may be narrower, if it holds the values.
    [[nodiscard]] virtual std::shared_ptr<const Operation> operation(int argumentDepth,
                                                                     int outputType) const = 0;

    /// The reach of `expand`, if it can stand in for the operation with this output.
    [[nodiscard]] virtual std::optional<Size> inlineReach(int /*outputDepth*/) const {
        return std::nullopt;
    }

    /// Writes the operation's arithmetic into a formula, all but the final rounding.
    virtual Channels expand(FormulaBuilder& /*formula*/, const Channels& argument) const {
        return argument;
    }

private:
    std::string name_;
    std::vector<double> arguments_;
};

Expr filtered(const Expr& x, std::shared_ptr<const Builtin> filter);

/// For a filter that is always a pass of its own. `make` is Builtin::operation.
Expr filtered(
    const Expr& x, const char* name, std::vector<double> arguments, Builtin::Output output,
    std::function<std::shared_ptr<const Operation>(int argumentDepth, int outputType)> make);

/// A matrix's width and then its elements, for Builtin::arguments.
std::vector<double> listed(const Mat_<double>& matrix);

/// Refuses rows of different lengths.
Mat_<double> matrixOfRows(const char* function, const std::vector<std::vector<double>>& rows);

}  // namespace cv::oclfilters
