#pragma once

#ifdef _WIN32
#include <process.h>
#else
#include <unistd.h>
#endif

#include <memory>
#include <tuple>

namespace cv::oclfilters {

/// Holds a value whose destructor waits for other threads. A forked child has none of them and
/// would wait for ever, so there the value is never destroyed.
template <class T>
class UnlessForked {
public:
    ~UnlessForked() {
        if (getpid() != process_) {
            std::ignore = value_.release();
        }
    }

    T& operator*() const { return *value_; }
    T* operator->() const { return value_.get(); }

private:
    int process_ = getpid();
    std::unique_ptr<T> value_ = std::make_unique<T>();
};

}  // namespace cv::oclfilters
