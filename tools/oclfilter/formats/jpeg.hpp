#pragma once

#include "formats/survey.hpp"

namespace oclfilter {

void surveyJpeg(const std::filesystem::path& path, Survey& survey);

/// Adds whole segments to a file, after those that must come first.
void addJpegSegments(const std::filesystem::path& path, const std::string& segments);

}  // namespace oclfilter
