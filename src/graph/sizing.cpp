// Gives each node of a graph its size, and each scalar its value.

#include "core/arguments.hpp"
#include "graph/composite.hpp"
#include "graph/graph.hpp"

namespace cv::oclfilters {
namespace {

double valueOf(const Graph::Node& node, const Graph::Sizes& known,
               const std::vector<double>& parameters) {
    switch (node.action.op) {
    case Op::NUMBER:
        return node.action.number;
    case Op::PARAMETER:
        return parameters[node.action.index];
    case Op::WIDTH:
        return known.sizes[node.consulted[0]].width;
    case Op::HEIGHT:
        return known.sizes[node.consulted[0]].height;
    default:
        return node.fitsAnySize && isArithmetic(node.action.op)
                   ? evaluate(node.action, known.valuesOf(node.operands))
                   : 0;
    }
}

/// Lists the inputs' sizes for a message, since sizes that do not match may lie many steps from
/// their cause.
std::string noteOn(const std::vector<Size>& inputs) {
    std::string sizes;
    for (const Size size : inputs) {
        sizes += format(sizes.empty() ? "%dx%d" : ", %dx%d", size.width, size.height);
    }
    return inputs.size() > 1 ? " (the inputs are " + sizes + ")" : "";
}

Size commonSize(const Graph& graph, const Graph::Node& node, const Graph::Sizes& known,
                const std::vector<Size>& inputs) {
    Size common;
    for (const int operand : node.pictures()) {
        const Size own = known.sizes[operand];
        if (!common.empty() && !own.empty() && own != common) {
            graph.refuse(
                node,
                format("combines %dx%d with %dx%d%s; bring them to one size, as resizeLike does",
                       common.width, common.height, own.width, own.height, noteOn(inputs).c_str()));
        }
        common = own.empty() ? common : own;
    }
    return common;
}

void checkTable(const Graph& graph, const Graph::Node& lookUp, Size table) {
    if (std::min(table.width, table.height) > 1 || table.area() > limits::TABLE_ENTRIES) {
        graph.refuse(
            lookUp, format("has a table of %dx%d; use one row or one column, of at most %d entries",
                           table.width, table.height, limits::TABLE_ENTRIES));
    }
}

Size filteredSize(const Graph::Node& node, const Graph::Sizes& known) {
    const Builtin& filter = *node.action.filter;
    return refusingAt(node.action, [&] {
        const Size2d size =
            filter.size(known.sizes[node.operands[0]], known.valuesOf(node.consulted));
        return Arguments(filter.call().name.c_str()).newSize("the new size", size, node.channels);
    });
}

void checkScalars(const Graph::Node& node, const Graph::Sizes& known) {
    const Composite& composite = *node.action.composite;
    const std::vector<double> values = known.valuesOf(node.arguments());
    auto value = values.end() - static_cast<ptrdiff_t>(composite.scalars.size());
    for (const Scalar& scalar : composite.scalars) {
        refusingAt(node.action,
                   [&] { scalar.check(Arguments(composite.call.name.c_str()), *value++); });
    }
}

}  // namespace

std::vector<double> Graph::Sizes::valuesOf(const std::vector<int>& operands) const {
    std::vector<double> listed;
    listed.reserve(operands.size());
    for (const int node : operands) {
        listed.push_back(values[node]);
    }
    return listed;
}

Graph::Sizes Graph::sized(const std::vector<Size>& inputSizes,
                          const std::vector<double>& values) const {
    Sizes known;
    sizeNewNodes(inputSizes, values, known);
    return known;
}

void Graph::sizeNewNodes(const std::vector<Size>& inputSizes, const std::vector<double>& values,
                         Sizes& known) const {
    while (known.sizes.size() < nodes.size()) {
        const Node& node = nodes[known.sizes.size()];
        const bool hasOwnSize = node.action.filter && node.action.filter->needsSizes();
        Size size =
            hasOwnSize ? filteredSize(node, known) : commonSize(*this, node, known, inputSizes);
        if (node.action.op == Op::INPUT) {
            size = inputSizes[node.action.index];
        } else if (node.action.op == Op::LOOK_UP) {
            checkTable(*this, node, known.sizes[node.operands.back()]);
        } else if (size.empty() && !node.fitsAnySize) {
            size = inputSizes.front();
        }
        if (node.action.composite) {
            checkScalars(node, known);
        }
        if (size.width > Arguments::MAX_IMAGE_SIDE / node.channels) {
            refuse(node, format("has %d channels of %d pixels in a row; the limit is %d samples",
                                node.channels, size.width, Arguments::MAX_IMAGE_SIDE));
        }
        known.sizes.push_back(size);
        known.values.push_back(valueOf(node, known, values));
    }
}

}  // namespace cv::oclfilters
