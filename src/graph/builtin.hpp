#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "core/sequence.hpp"
#include "opencv2/oclfilters/expr.hpp"

namespace cv::oclfilters {

/// A value of a formula for each channel.
using Channels = std::vector<int>;

/// What a small filter can write into the formula around it. Each call returns a new value.
class Expansion {
public:
    virtual ~Expansion() = default;

    virtual int at(int value, Point offset) = 0;
    /// A chain of fused multiply-adds that starts from `zero`, and then adds it.
    virtual int sum(std::vector<int> values, const std::vector<double>& weights, float zero) = 0;

    /// The entry nearest to the value.
    virtual int lookUp(int value, const std::vector<float>& entries) = 0;
};

/// One of the library's filters as a node, with its constant arguments settled.
class Builtin {
public:
    /// What the filter's passes can write.
    enum class Output {
        ROUNDED_FLOATS,      ///< Any depth, with the bytes that rounding its floats gives.
        ANY_DEPTH,           ///< Any depth, with a rounding of its own.
        OWN_DEPTH_OR_FLOAT,  ///< The same, but only to its argument's depth.
        SOURCE_VALUES        ///< It picks among its source's values, and keeps their depth.
    };

    /// Its name in the table of operations, and its constant arguments in the table's order. Two
    /// nodes with the same call and operands are one.
    struct Call {
        std::string name;
        std::vector<double> numbers{};
        Mat_<double> matrix{};
    };

    /// What its passes depend on, and how much of the image each pixel does.
    enum class Scope {
        NEIGHBOURHOOD,  ///< Its passes are the same for any size. Those of the others are not.
        NEW_SIZE,
        WHOLE_IMAGE
    };

    /// Where the filter stands in a plan.
    struct Use {
        int argumentDepth;  ///< The arithmetic follows it. The source may be narrower.
        int outputType;
        // These are not given to a neighbourhood.
        int argumentType = 0;  ///< As it is stored.
        Size argumentSize{};
        Size size{};
        std::vector<double> scalars{};
    };

    explicit Builtin(Call call) : call_(std::move(call)) {}
    virtual ~Builtin() = default;

    [[nodiscard]] const Call& call() const { return call_; }

    [[nodiscard]] virtual Output output(int /*sourceDepth*/) const {
        return Output::ROUNDED_FLOATS;
    }
    [[nodiscard]] virtual int channels(int argumentChannels) const { return argumentChannels; }

    /// Refuses images that it does not take, by the narrowest types known to hold their values.
    virtual void check(const std::vector<int>& /*types*/) const {}

    /// The type that it gives whatever its argument is, if it has one.
    [[nodiscard]] virtual std::optional<int> ownType() const { return std::nullopt; }

    /// How many of its operands are images. The rest are scalars.
    [[nodiscard]] virtual int images() const { return 1; }

    [[nodiscard]] virtual Scope scope() const { return Scope::NEIGHBOURHOOD; }
    [[nodiscard]] bool needsSizes() const { return scope() != Scope::NEIGHBOURHOOD; }
    /// `argument` is the size of its first image. Refuses bad ones.
    [[nodiscard]] virtual Size2d size(Size argument, const std::vector<double>& /*scalars*/) const {
        return argument;
    }

    [[nodiscard]] virtual Sequence passes(const Use& use) const = 0;

    /// The reach of `expand`, if it can stand in for the passes with this output.
    [[nodiscard]] virtual std::optional<Size> inlineReach(int /*outputDepth*/) const {
        return std::nullopt;
    }

    /// Whether the code that `expand` writes holds the filter's constants.
    [[nodiscard]] virtual bool expandsToItsWeights() const { return false; }

    /// Writes the filter's arithmetic into a formula, all but the final rounding.
    virtual Channels expand(Expansion& /*formula*/, const Channels& argument) const {
        return argument;
    }

private:
    Call call_;
};

Expr filtered(std::vector<Expr> operands, std::shared_ptr<const Builtin> filter);

/// For a filter that keeps its size, and always has passes of its own.
Expr filtered(const Expr& x, Builtin::Call call, Builtin::Output output,
              std::function<Sequence(int argumentDepth, int outputType)> passes);

/// Refuses rows of different lengths.
Mat_<double> matrixOfRows(const char* function, const std::vector<std::vector<double>>& rows);

}  // namespace cv::oclfilters
