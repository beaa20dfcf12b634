#include "graph/builtin.hpp"

#include "core/arguments.hpp"
#include "graph/node.hpp"

namespace cv::oclfilters {
namespace {

using Make = std::function<std::shared_ptr<const Operation>(int, int)>;

class OwnPass final : public Builtin {
public:
    OwnPass(const char* name, std::vector<double> arguments, Output output, Make make)
        : Builtin(name, std::move(arguments)), output_(output), make_(std::move(make)) {}

    [[nodiscard]] Output output() const override { return output_; }

    [[nodiscard]] std::shared_ptr<const Operation> operation(int argumentDepth,
                                                             int outputType) const override {
        return make_(argumentDepth, outputType);
    }

private:
    Output output_;
    Make make_;
};

}  // namespace

Expr filtered(const Expr& x, std::shared_ptr<const Builtin> filter) {
    Action action{Op::FILTER};
    action.filter = std::move(filter);
    return ExprNode::make(std::move(action), {x});
}

Expr filtered(const Expr& x, const char* name, std::vector<double> arguments,
              Builtin::Output output, Make make) {
    return filtered(x,
                    std::make_shared<OwnPass>(name, std::move(arguments), output, std::move(make)));
}

std::vector<double> listed(const Mat_<double>& matrix) {
    std::vector<double> numbers{static_cast<double>(matrix.cols)};
    numbers.insert(numbers.end(), matrix.begin(), matrix.end());
    return numbers;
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
