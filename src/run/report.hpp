#pragma once

#include <opencv2/core.hpp>

namespace cv::oclfilters {

// Records where a call ran, for lastRun() and the log, and enforces strict mode.

bool isStrict();

void reportDeviceRun(const String& device);

/// The caller asked for the CPU, in the way that `reason` says.
void reportCpuRun(const char* reason);

/// The caller asked for the device, which cannot do the job. Throws in strict mode.
void reportFallback(const char* function, const String& cause);

}  // namespace cv::oclfilters
