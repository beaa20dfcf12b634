#pragma once

#include <unistd.h>

#include <atomic>
#include <chrono>
#include <cstdio>
#include <string>

namespace oclfilter {

/// Appears on a terminal once a job has taken a while, and leaves no trace.
class ProgressBar {
public:
    ProgressBar() = default;
    ProgressBar(const ProgressBar&) = delete;
    ProgressBar& operator=(const ProgressBar&) = delete;

    ~ProgressBar() {
        if (shown_ >= 0) {
            std::fputs("\r\033[K", stderr);
        }
    }

    void set(double fraction) {
        constexpr int WIDTH = 40;
        const auto percent = static_cast<int>(100 * fraction);
        if (percent != shown_ && Clock::now() > appearance_ && isatty(STDERR_FILENO) != 0) {
            shown_ = percent;
            const std::string done(percent * WIDTH / 100, '#');
            std::fprintf(stderr, "\r[%-*s] %3d%%\r", WIDTH, done.c_str(), percent);
        }
    }

private:
    using Clock = std::chrono::steady_clock;

    Clock::time_point appearance_ = Clock::now() + std::chrono::milliseconds(500);
    std::atomic<int> shown_ = -1;
};

}  // namespace oclfilter
