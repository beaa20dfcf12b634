#pragma once

#include "formats/tiff_pages.hpp"
#include "pixels/result.hpp"

namespace oclfilter {

/// Updates a page's tags so that they are true of a result that is saved in `format`. Those that
/// cannot be made true are left out.
TiffPage updatedFor(const Result& result, VipsBandFormat format, bool hasAllPages, TiffPage page);

}  // namespace oclfilter
