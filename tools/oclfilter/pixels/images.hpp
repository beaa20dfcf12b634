#pragma once

#include <functional>
#include <string>

#include <opencv2/core.hpp>
#include <vips/vips8>

/// Small additions to libvips' images.
namespace oclfilter {

bool hasField(const vips::VImage& image, const char* field);
int fieldOr(const vips::VImage& image, const char* field, int ifAbsent);

/// Empty if it is absent.
std::string blobOf(const vips::VImage& image, const char* field);

/// Empty bytes remove the field.
void setBlob(vips::VImage& image, const char* field, const std::string& bytes);

std::vector<std::string> fieldsOf(const vips::VImage& image);

/// Returns a name such as "tiffload". A file in libvips' own format may name any loader, or none.
std::string loaderOf(const vips::VImage& image);

vips::VImage labelled(const vips::VImage& image, VipsInterpretation interpretation);

/// An image whose rows are asked for one at a time, from the top down. `fill` may throw.
vips::VImage imageOfRows(cv::Size size, int bands, VipsBandFormat format,
                         std::function<void(int y, VipsPel* row)> fill);

}  // namespace oclfilter
