// Nodes as text, for messages and for Pipeline::describe.

#include "graph/composite.hpp"
#include "graph/graph.hpp"
#include "graph/late.hpp"
#include "graph/operations.hpp"

namespace cv::oclfilters {
namespace {

/// The call's arguments as text, in the order of the table of operations. Those at the end that
/// have their default are left out.
std::vector<std::string> argumentsOf(const Builtin::Call& call,
                                     const std::vector<std::string>& images) {
    const NamedOperation* named = findOperation(call.name);
    if (named == nullptr) {
        return images;
    }
    std::vector<std::string> arguments;
    std::map<std::string, std::string> texts;
    size_t shown = 0;
    auto image = images.begin();
    auto number = call.numbers.begin();
    for (const Signature::Parameter& parameter : named->signature.parameters) {
        std::string& text = texts[parameter.name];
        if (parameter.kind == Signature::IMAGE) {
            // The table of a lut may be a matrix instead.
            text = image != images.end() ? *image++ : "[...]";
        } else if (parameter.kind == Signature::MATRIX || parameter.kind == Signature::ELEMENT) {
            text = format("[%dx%d]", call.matrix.cols, call.matrix.rows);
        } else if (parameter.kind == Signature::ENTRIES || parameter.kind == Signature::LINE) {
            // The entries are the node's last operands, so no other argument has to skip them.
            text = "[...]";
        } else {
            text = parameter.spell(*number++);
        }
        arguments.push_back(text);
        const auto same = texts.find(parameter.fallback);
        if (text != (same != texts.end() ? same->second : parameter.fallback)) {
            shown = arguments.size();
        }
    }
    arguments.resize(shown);
    return arguments;
}

}  // namespace

std::string Graph::describe(const Node& node, int levels) const {
    const Action& action = node.action;
    if (levels == 0 && !(node.operands.empty() && node.consulted.empty())) {
        return "...";
    }
    const auto operand = [&](size_t i) { return describe(nodes[node.operands[i]], levels - 1); };
    const auto tightOperand = [&](size_t i) {
        const bool needsBrackets = levels > 1 && isInfix(nodes[node.operands[i]].action.op);
        return needsBrackets ? "(" + operand(i) + ")" : operand(i);
    };
    switch (action.op) {
    case Op::NUMBER:
        return shortestDecimal(static_cast<float>(action.number));
    case Op::PARAMETER:
        return inQuotes(action.name);
    case Op::COLUMN:
    case Op::ROW:
        return spelling(action.op);
    case Op::INPUT:
        return action.index == 0 ? "in" : format("in%d", action.index);
    case Op::AT:
        return tightOperand(0) + format(".at(%d, %d)", action.offset.x, action.offset.y);
    case Op::CHANNEL:
        return tightOperand(0) + format("[%d]", action.index);
    case Op::STATISTIC:
        return describe(nodes[node.operands[0]], levels);
    case Op::LATE:
        return action.late->name() + "(...)";
    case Op::NEGATE:
        return "-" + tightOperand(0);
    default:
        break;
    }
    if (isInfix(action.op)) {
        return tightOperand(0) + " " + spelling(action.op) + " " + tightOperand(1);
    }
    std::vector<std::string> images;
    for (const int number : node.arguments()) {
        images.push_back(describe(nodes[number], levels - 1));
    }
    if (const Builtin::Call* call = callOf(action)) {
        return call->name + bracketed(argumentsOf(*call, images));
    }
    constexpr size_t SHOWN_OPERANDS = 4;
    if (images.size() > SHOWN_OPERANDS) {
        images.resize(SHOWN_OPERANDS);
        images.emplace_back("...");
    }
    return spelling(action.op, action.index) + bracketed(images);
}

}  // namespace cv::oclfilters
