#pragma once

#include <string>
#include <vector>

#include <opencv2/oclfilters.hpp>

namespace oclfilter {

void listDevices();

/// Takes `auto`, `cpu`, `gpu` for the first GPU, or numbers from the list.
void chooseDevices(const std::vector<std::string>& choices, cv::oclfilters::TileOptions& options);

/// Makes this thread's UMats use the chosen device.
void bindOneDevice(const std::vector<std::string>& choices);

/// Makes sure that the options name an OpenCL device, even if it is no GPU.
void requireDevice(cv::oclfilters::TileOptions& options);

}  // namespace oclfilter
