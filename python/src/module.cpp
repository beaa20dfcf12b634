#include "arrays.hpp"
#include "bindings.hpp"
#include "opencv2/oclfilters/error.hpp"

namespace cv::oclfilters::python {
namespace {

void translate(const std::exception_ptr& thrown, void* /*payload*/) {
    try {
        std::rethrow_exception(thrown);
    } catch (const Exception& error) {
        const auto* refusal = dynamic_cast<const ArgumentError*>(&error);
        // A message that quotes the start of a name may end in half a character.
        const nb::object message =
            nb::steal(PyUnicode_DecodeUTF8(error.err.data(), error.err.size(), "backslashreplace"));
        const nb::object raised =
            nb::module_::import_("oclfilters._errors")
                .attr("from_opencv")(message, error.code, error.func,
                                     refusal != nullptr ? int{refusal->problem} : -1);
        PyErr_SetObject(raised.type().ptr(), raised.ptr());
    }
}

}  // namespace
}  // namespace cv::oclfilters::python

NB_MODULE(_native, module) {
    using namespace cv::oclfilters::python;
    // Daemon threads and static caches may hold objects at exit, which is no fault.
    nb::set_leak_warnings(false);
    nb::register_exception_translator(translate);
    importNumPy();
    watchForksAndExit();

    module.attr("__version__") = OCLFILTERS_VERSION;
    defineConstants(module);
    defineRuntime(module);
    defineUMat(module);
    defineFilters(module);
    defineHelpers(module);
    defineFormulas(module);
    defineTiles(module);
}
