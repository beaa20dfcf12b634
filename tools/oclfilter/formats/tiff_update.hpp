#pragma once

#include "formats/tiff_pages.hpp"
#include "pixels/result.hpp"

namespace oclfilter {

/// A page's tags as they are true of a result that is saved in `format`. Those that cannot be made
/// true are left out.
TiffPage updatedFor(const Result& result, VipsBandFormat format, bool hasAllPages, TiffPage page);

}  // namespace oclfilter
