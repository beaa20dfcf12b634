// What the classes Expr and Pipeline of the package are built on.

#include "bindings.hpp"
#include "images.hpp"
#include "opencv2/oclfilters.hpp"

namespace cv::oclfilters::python {
namespace {

OperationArgument argumentOf(nb::handle given) {
    if (nb::isinstance<Expr>(given)) {
        return nb::cast<Expr>(given);
    }
    if (nb::isinstance<nb::float_>(given)) {
        return nb::cast<double>(given);
    }
    if (nb::isinstance<nb::list>(given)) {
        return nb::cast<std::vector<std::vector<Expr>>>(given);
    }
    return Matrix("a matrix", given).numbers().clone();
}

Expr called(const std::string& name, const nb::tuple& given) {
    std::vector<OperationArgument> arguments;
    for (const nb::handle argument : given) {
        arguments.push_back(argumentOf(argument));
    }
    return callOperation(name, arguments);
}

template <class Operator>
Expr infix(const Expr& a, const Expr& b) {
    return Operator()(a, b);
}

void defineExpr(nb::module_& module) {
    nb::class_<Expr>(module, "_Expr")
        .def_static("number", [](double value) { return Expr(value); })
        .def_static("input", Expr::input)
        .def_static("param", Expr::param)
        .def_static("col", Expr::col)
        .def_static("row", Expr::row)
        .def_static("parse", Expr::parse)
        .def_static("parseAll", Expr::parseAll)
        .def_static("parseOne",
                    [](const std::string& text, const std::map<String, Expr>& names,
                       size_t result) { return Expr::parseAll(text, names).at(result); })
        .def_static("call", called)
        .def("at", &Expr::at)
        .def("channel", &Expr::operator[])
        .def("neg", [](const Expr& x) { return -x; })
        .def("invert", [](const Expr& x) { return !x; })
        .def("add", infix<std::plus<>>)
        .def("sub", infix<std::minus<>>)
        .def("mul", infix<std::multiplies<>>)
        .def("div", infix<std::divides<>>)
        .def("mod", infix<std::modulus<>>)
        .def("lt", infix<std::less<>>)
        .def("le", infix<std::less_equal<>>)
        .def("gt", infix<std::greater<>>)
        .def("ge", infix<std::greater_equal<>>)
        .def("eq", infix<std::equal_to<>>)
        .def("ne", infix<std::not_equal_to<>>)
        .def("both", infix<std::logical_and<>>)
        .def("either", infix<std::logical_or<>>);

    nb::class_<OperationInfo>(module, "OperationInfo", "A function that a formula may call.")
        .def_ro("group", &OperationInfo::group)
        .def_ro("name", &OperationInfo::name)
        .def_ro("arguments", &OperationInfo::arguments, "Each is a name, and any default after =.")
        .def_ro("help", &OperationInfo::help)
        .def_ro("example", &OperationInfo::example);
    module.def("listOperations", listOperations, "Lists the functions of formulas, by group.");
}

void describeInputs(Inputs* self, const nb::list& sizes, const nb::list& types) {
    Inputs inputs;
    for (const nb::handle size : sizes) {
        inputs.sizes.push_back(sizeOf(size));
    }
    for (const nb::handle type : types) {
        inputs.types.push_back(Type::of(type).value);
    }
    new (self) Inputs(std::move(inputs));
}

nb::tuple applied(const Pipeline& pipeline, const nb::tuple& images, const nb::tuple& dsts,
                  int ddepth, int border) {
    const auto apply = [&](InputArray in, OutputArray out) {
        pipeline.apply(in, out, ddepth, border);
    };
    if (images.size() == 1 && dsts.size() == 1) {
        return nb::make_tuple(filtered(images[0], dsts[0], apply));
    }
    return nb::tuple(computedFromSeveral("src", images, dsts, apply));
}

Type outputType(const Pipeline& pipeline, const Inputs& inputs, int ddepth, int result) {
    return {inputs.sizes.empty() ? pipeline.outputType(inputs.types, ddepth, result)
                                 : pipeline.outputType(inputs.types, inputs.sizes, ddepth, result)};
}

nb::tuple outputLayout(const Pipeline& pipeline, const Inputs& inputs, int ddepth, int result) {
    const auto [size, type] = [&] {
        const WithoutGil withoutGil;
        return std::pair(pipeline.outputSize(inputs.sizes, result),
                         outputType(pipeline, inputs, ddepth, result).value);
    }();
    return nb::make_tuple(shapeOf(size, CV_MAT_CN(type)), dtypeOf(CV_MAT_DEPTH(type)));
}

/// A _Pipeline never changes, so that one thread may set a parameter while another is in a call.
void definePipeline(nb::module_& module) {
    const nb::call_guard<WithoutGil> withoutGil;
    nb::class_<Inputs>(module, "_Inputs").def("__init__", describeInputs);
    nb::class_<Pipeline>(module, "_Pipeline")
        .def(nb::init<const Expr&>())
        .def(nb::init<const std::vector<Expr>&>())
        .def_static("parse", Pipeline::parse)
        .def("withParameter",
             [](Pipeline copy, const std::string& name, double value) {
                 copy.set(name, value);
                 return copy;
             })
        .def("get", &Pipeline::get)
        .def("parameters", &Pipeline::parameters)
        .def("inputCount", &Pipeline::inputCount)
        .def("resultCount", &Pipeline::resultCount)
        .def("apply", applied)
        .def("prepare",
             [](const Pipeline& self, const Inputs& inputs, int ddepth, int border) {
                 const OnDevice onDevice(Device::chosenBy(nb::none()));
                 self.prepare(inputs.sizes, inputs.types, ddepth, border);
             })
        .def("outputType", outputType, withoutGil)
        .def("outputLayout", outputLayout)
        .def(
            "outputSize",
            [](const Pipeline& self, const Inputs& inputs, int result) {
                return self.outputSize(inputs.sizes, result);
            },
            withoutGil)
        .def(
            "reach",
            [](const Pipeline& self, const Inputs& inputs) { return self.reach(inputs.types); },
            withoutGil)
        .def(
            "alignment",
            [](const Pipeline& self, const Inputs& inputs) { return self.alignment(inputs.types); },
            withoutGil)
        .def(
            "describe",
            [](const Pipeline& self, const Inputs& inputs) {
                return self.describe(inputs.types, inputs.sizes);
            },
            withoutGil);
}

}  // namespace

void defineFormulas(nb::module_& module) {
    defineExpr(module);
    definePipeline(module);
}

}  // namespace cv::oclfilters::python
