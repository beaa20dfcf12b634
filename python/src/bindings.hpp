#pragma once

#include "casters.hpp"

namespace cv::oclfilters::python {

using namespace nb::literals;

void defineConstants(nb::module_& module);
void defineRuntime(nb::module_& module);
void defineUMat(nb::module_& module);
void defineFilters(nb::module_& module);
void defineHelpers(nb::module_& module);
void defineFormulas(nb::module_& module);
void defineTiles(nb::module_& module);

}  // namespace cv::oclfilters::python
