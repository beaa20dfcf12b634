#include "graph/late.hpp"

#include <utility>

namespace cv::oclfilters {
namespace {

bool isScalar(const Expr& formula) {
    return ExprNode::of(formula).isScalar;
}

bool holdsSettings(Signature::Kind kind, const Term& term) {
    if (const auto* matrix = std::get_if<Formulas>(&term.value)) {
        return kind != Signature::ENTRIES &&
               std::all_of(matrix->entries.begin(), matrix->entries.end(), isScalar);
    }
    return (kind == Signature::NUMBER || kind == Signature::INTEGER) && term.isLate();
}

template <class Visit>
void forEachFormula(Term& term, const Visit& visit) {
    if (auto* matrix = std::get_if<Formulas>(&term.value)) {
        std::for_each(matrix->entries.begin(), matrix->entries.end(), visit);
    } else if (auto* formula = std::get_if<Expr>(&term.value)) {
        visit(*formula);
    }
}

Value withNumbers(const Value& waiting, const std::vector<double>& numbers) {
    const auto* matrix = std::get_if<Formulas>(&waiting);
    if (matrix == nullptr) {
        return Expr(numbers[0]);
    }
    if (!matrix->shape) {
        return Mat_<double>(
            Mat(numbers, true).reshape(1, static_cast<int>(numbers.size()) / matrix->columns));
    }
    return elementOf(*matrix->shape, {Expr(numbers[0]), {}}, {Expr(numbers[1]), {}});
}

}  // namespace

Value LateCall::orNow(const NamedOperation& operation, Terms terms) {
    LateCall call(operation, std::move(terms));
    for (const Term& term : call.terms_) {
        call.holdSettings_.push_back(
            holdsSettings(operation.signature.kindAt(call.holdSettings_.size()), term));
    }
    if (std::count(call.holdSettings_.begin(), call.holdSettings_.end(), true) == 0) {
        return operation.make(call.terms_);
    }
    std::vector<Expr> operands;
    std::vector<Expr> settings;
    for (size_t i = 0; i < call.terms_.size(); ++i) {
        forEachFormula(call.terms_[i], [&](Expr& formula) {
            (call.holdSettings_[i] ? settings : operands).push_back(std::exchange(formula, {}));
        });
        call.terms_[i] = {std::move(call.terms_[i].value), {}};
    }
    call.settings_ = static_cast<int>(settings.size());
    operands.insert(operands.end(), settings.begin(), settings.end());
    Action action{Op::LATE};
    action.late = std::make_shared<LateCall>(std::move(call));
    return ExprNode::make(std::move(action), std::move(operands));
}

Expr LateCall::make(const std::vector<Expr>& operands, const std::vector<double>& settings,
                    WeightCount& weights) const {
    Terms terms = terms_;
    auto operand = operands.begin();
    auto setting = settings.begin();
    for (size_t i = 0; i < terms.size(); ++i) {
        if (holdSettings_[i]) {
            std::vector<double> numbers;
            forEachFormula(terms[i],
                           [&](const Expr& /*formula*/) { numbers.push_back(*setting++); });
            terms[i].value = withNumbers(terms[i].value, numbers);
            weights.add(terms[i].value, {});
        } else {
            forEachFormula(terms[i], [&](Expr& formula) { formula = *operand++; });
        }
    }
    return std::get<Expr>(operation_.make(terms));
}

}  // namespace cv::oclfilters
