#include "graph/builtin.hpp"

#include "core/arguments.hpp"
#include "graph/node.hpp"

namespace cv::oclfilters {
namespace {

using Passes = std::function<Sequence(int, int)>;

class OwnPasses final : public Builtin {
public:
    OwnPasses(Call call, Output output, Passes passes)
        : Builtin(std::move(call)), output_(output), passes_(std::move(passes)) {}

    [[nodiscard]] Output output(int /*sourceDepth*/) const override { return output_; }

    [[nodiscard]] Sequence passes(const Use& use) const override {
        return passes_(use.argumentDepth, use.outputType);
    }

private:
    Output output_;
    Passes passes_;
};

}  // namespace

Expr filtered(std::vector<Expr> operands, std::shared_ptr<const Builtin> filter) {
    Action action{Op::FILTER};
    action.filter = std::move(filter);
    return ExprNode::make(std::move(action), std::move(operands));
}

Expr filtered(const Expr& x, Builtin::Call call, Builtin::Output output, Passes passes) {
    return filtered({x}, std::make_shared<OwnPasses>(std::move(call), output, std::move(passes)));
}

Mat_<double> matrixOfRows(const char* function, const std::vector<std::vector<double>>& rows) {
    Mat_<double> matrix;
    for (const std::vector<double>& row : rows) {
        if (row.size() != rows.front().size()) {
            Arguments(function).refuse(
                format("a row has %zu numbers; each must have %zu, like the first", row.size(),
                       rows.front().size()));
        }
        if (!row.empty()) {
            matrix.push_back(Mat(row).reshape(1, 1));
        }
    }
    return matrix;
}

}  // namespace cv::oclfilters
