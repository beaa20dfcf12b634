#include "run/report.hpp"

#include <atomic>
#include <cstdlib>
#include <mutex>
#include <set>
#include <string_view>

#include <opencv2/core/utils/logger.hpp>

#include "opencv2/oclfilters/runtime.hpp"

namespace cv::oclfilters {
namespace {

RunInfo& threadsLastRun() {
    thread_local RunInfo info{BACKEND_CPU, "CPU", "no filter has run on this thread"};
    return info;
}

std::atomic<bool>& strictMode() {
    static std::atomic<bool> strict = [] {
        const char* setting = std::getenv("OPENCV_OCLFILTERS_STRICT");
        return setting != nullptr && std::string_view(setting) == "1";
    }();
    return strict;
}

/// A video loop must not print the same warning for every frame.
bool isNewCause(const String& cause) {
    static std::mutex mutex;
    // This is never destroyed, because a static FrameQueue's threads may still use it at exit.
    static auto& seen = *new std::set<String>();
    // What follows the first line, or stands in brackets, is detail: a build log, or a size.
    String kind = cause.substr(0, cause.find_first_of("(\n"));
    const std::lock_guard lock(mutex);
    return seen.insert(std::move(kind)).second;
}

}  // namespace

bool isStrict() {
    return strictMode();
}

void reportDeviceRun(const String& device) {
    RunInfo& info = threadsLastRun();
    info.backend = BACKEND_OPENCL;
    info.device = device;
    info.reason.clear();
}

void reportCpuRun(const char* reason) {
    RunInfo& info = threadsLastRun();
    info.backend = BACKEND_CPU;
    info.device = "CPU";
    info.reason = reason;
}

void reportFallback(const char* function, const String& cause) {
    reportCpuRun(cause.c_str());
    if (isStrict()) {
        throw Exception(Error::OpenCLApiCallError,
                        String(function) + ": strict mode forbids running on the CPU: " + cause,
                        function, __FILE__, __LINE__);
    }
    if (isNewCause(cause)) {
        CV_LOG_WARNING(nullptr, "oclfilters::" << function << " runs on the CPU: " << cause);
    }
}

RunInfo lastRun() {
    return threadsLastRun();
}

void setStrict(bool strict) {
    strictMode() = strict;
}

}  // namespace cv::oclfilters
