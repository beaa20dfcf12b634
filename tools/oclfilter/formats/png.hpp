#pragma once

#include "formats/survey.hpp"

namespace oclfilter {

void surveyPng(const std::filesystem::path& path, Survey& survey);

/// libpng will not write many real profiles, such as ProPhoto's, so they go in as chunks of ours.
std::string pngChunkOfProfile(const std::string& profile);

std::string pngChunkOfCodes(const std::string& codes);

/// Adds whole chunks to a file, after its header.
void addPngChunks(const std::filesystem::path& path, const std::string& chunks);

}  // namespace oclfilter
