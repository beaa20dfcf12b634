#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "core/sequence.hpp"
#include "opencv2/oclfilters/expr.hpp"

namespace cv::oclfilters {

/// For each channel, the number of a value in a Formula.
using Channels = std::vector<int>;

/// The instructions that a small filter can write into the Formula around it. Each call returns a
/// new value.
class Expansion {
public:
    virtual ~Expansion() = default;

    virtual int at(int value, Point offset) = 0;
    /// A chain of fused multiply-adds that starts from `zero`, and adds `zero` again at the end.
    /// That is either 0 or -0.
    virtual int sum(std::vector<int> values, const std::vector<double>& weights, float zero) = 0;

    /// The entry nearest to the value.
    virtual int lookUp(int value, const std::vector<float>& entries) = 0;
};

/// One of the library's filters as a node, with its constant arguments settled.
class Builtin {
public:
    /// What the filter's passes can write.
    enum class Output {
        ROUNDED_FLOATS,      ///< Any depth, with the same bytes as rounding its floats.
        ANY_DEPTH,           ///< Any depth, with a rounding of its own.
        OWN_DEPTH_OR_FLOAT,  ///< Floats, or its argument's depth with a rounding of its own.
        SOURCE_VALUES        ///< It picks among its source's values, and keeps their depth.
    };

    /// The filter's name in the table of operations, and its constant arguments in the table's
    /// order. Two nodes with the same call and operands are merged.
    struct Call {
        std::string name;
        std::vector<double> numbers{};
        Mat_<double> matrix{};
    };

    /// Whether the filter reads around each pixel, changes the size, or reads the whole image.
    enum class Scope {
        NEIGHBOURHOOD,  ///< Only this scope has the same passes for every size.
        NEW_SIZE,
        WHOLE_IMAGE
    };

    /// What a plan tells the filter when it asks for its passes.
    struct Use {
        /// This depth decides the arithmetic. The source may be stored narrower.
        int argumentDepth;
        int outputType;
        // The members below are not set for a neighbourhood.
        int argumentType = 0;  ///< The type in which the argument is stored.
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

    /// Refuses images that the filter does not take. Each type is the narrowest that is known to
    /// hold the image's values.
    virtual void check(const std::vector<int>& /*types*/) const {}

    /// The type that it gives whatever its argument is, if it has one.
    [[nodiscard]] virtual std::optional<int> ownType() const { return std::nullopt; }

    /// How many of its operands are images. The rest are scalars.
    [[nodiscard]] virtual int images() const { return 1; }

    [[nodiscard]] virtual Scope scope() const { return Scope::NEIGHBOURHOOD; }
    [[nodiscard]] bool needsSizes() const { return scope() != Scope::NEIGHBOURHOOD; }
    /// The size of the result. `argument` is the size of the first image. Refuses bad sizes and
    /// scalars.
    [[nodiscard]] virtual Size2d size(Size argument, const std::vector<double>& /*scalars*/) const {
        return argument;
    }

    [[nodiscard]] virtual Sequence passes(const Use& use) const = 0;

    /// The reach of `expand`, or nothing if `expand` cannot replace the passes for this output
    /// depth.
    [[nodiscard]] virtual std::optional<Size> inlineReach(int /*outputDepth*/) const {
        return std::nullopt;
    }

    /// Whether the code that `expand` writes holds the filter's constants.
    [[nodiscard]] virtual bool expandsToItsWeights() const { return false; }

    /// Writes the filter's arithmetic into a Formula, all but the final rounding.
    virtual Channels expand(Expansion& /*formula*/, const Channels& argument) const {
        return argument;
    }

private:
    Call call_;
};

Expr filtered(std::vector<Expr> operands, std::shared_ptr<const Builtin> filter);

/// Makes the node of a filter that keeps its size, and always has passes of its own.
Expr filtered(const Expr& x, Builtin::Call call, Builtin::Output output,
              std::function<Sequence(int argumentDepth, int outputType)> passes);

/// Refuses rows of different lengths.
Mat_<double> matrixOfRows(const char* function, const std::vector<std::vector<double>>& rows);

}  // namespace cv::oclfilters
