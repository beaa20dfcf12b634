#pragma once

// OpenCV's own table of OpenCL entry points, so that nothing here links an OpenCL loader.
#ifdef _WIN32
// This says whether the table is imported from a DLL.
#include <opencv2/cvconfig.h>
#else
// An OpenCV without OpenCL has no table. The library still links, and never reaches an entry.
#define CL_RUNTIME_EXPORT __attribute__((weak))
#endif
#ifndef HAVE_OPENCL
#define HAVE_OPENCL
#endif
#ifndef CL_TARGET_OPENCL_VERSION
#define CL_TARGET_OPENCL_VERSION 120
#endif

#include <opencv2/core.hpp>
#include <opencv2/core/ocl.hpp>
#include <opencv2/core/opencl/runtime/opencl_core.hpp>

namespace cv::oclfilters::device {

/// Throws if an OpenCL call failed. `action` completes the words "could not".
inline void check(cl_int status, const char* action) {
    if (status != CL_SUCCESS) {
        CV_Error(Error::OpenCLApiCallError, format("could not %s: %s (%d)", action,
                                                   ocl::getOpenCLErrorString(status), status));
    }
}

inline cl_command_queue handleOf(const ocl::Queue& queue) {
    return static_cast<cl_command_queue>(queue.ptr());
}

}  // namespace cv::oclfilters::device
