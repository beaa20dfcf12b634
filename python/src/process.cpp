#include "process.hpp"

#include <dlfcn.h>
#include <pthread.h>

#include <atomic>
#include <chrono>
#include <thread>
#include <utility>

#include <opencv2/core.hpp>

namespace cv::oclfilters::python {
namespace {

using namespace std::chrono_literals;

std::atomic<int> calls = 0;
std::atomic<int> backgroundWork = 0;

/// What a process knew of itself when it last forked.
struct Parent {
    bool wasIdle = true;
    bool hadDriver = false;
};

// Only a thread that holds the GIL touches these.
bool hasClaimedDriver = false;
Parent atLastFork;
Parent parent;

/// A fork by another library may come with no GIL, and its child runs no Python.
thread_local bool isPythonForking = false;

bool awaitCalls() {
    const auto deadline = std::chrono::steady_clock::now() + 5s;
    while (calls > 0 && std::chrono::steady_clock::now() < deadline) {
        std::this_thread::sleep_for(100us);
    }
    return calls == 0;
}

/// Another library, such as cv2, may have loaded the driver.
bool isDriverLoaded() {
    return hasClaimedDriver || dlopen("libOpenCL.so.1", RTLD_LAZY | RTLD_NOLOAD) != nullptr;
}

void prepareFork() {
    if (!std::exchange(isPythonForking, false)) {
        return;
    }
    // A thread that is at work may hold a lock, which in the child nobody would ever release.
    atLastFork = {awaitIdle(), isDriverLoaded()};
    if (const int threads = getNumThreads(); atLastFork.wasIdle && threads > 1) {
        // This ends OpenCV's workers. Parent and child each start new ones when they need them.
        setNumThreads(1);
        setNumThreads(threads);
    }
}

}  // namespace

void raiseError(const char* kind, const std::string& message) {
    PyErr_SetString(nb::module_::import_("oclfilters._errors").attr(kind).ptr(), message.c_str());
    throw nb::python_error();
}

void sleepForEver() {
    while (true) {
        std::this_thread::sleep_for(1h);
    }
}

WithoutGil::WithoutGil() {
    if (!parent.wasIdle) {
        raiseError("error",
                   "this process was forked while tiles, frames or a long call were under way, and "
                   "cannot filter; fork before they start, or use the start method 'spawn'");
    }
    ++calls;
    thread_ = PyEval_SaveThread();
}

WithoutGil::~WithoutGil() {
    --calls;
    inInterpreter([&] { PyEval_RestoreThread(thread_); });
}

BackgroundWork::BackgroundWork() {
    ++backgroundWork;
}

BackgroundWork::~BackgroundWork() {
    --backgroundWork;
}

bool awaitIdle() {
    return parent.wasIdle && backgroundWork == 0 && awaitCalls() && backgroundWork == 0;
}

bool mayUseDriver() {
    return !parent.hadDriver;
}

void claimDriver() {
    if (!mayUseDriver()) {
        raiseError("error",
                   "a forked process cannot use the OpenCL driver that its parent loaded; pass "
                   "NumPy arrays, which run on the CPU, or use the start method 'spawn'");
    }
    hasClaimedDriver = true;
}

void watchForksAndExit() {
    // Python's own hook comes too early: a later hook may release the GIL and let a call start.
    pthread_atfork(prepareFork, nullptr, nullptr);
    nb::module_::import_("os").attr("register_at_fork")(
        nb::arg("before") = nb::cpp_function([] { isPythonForking = true; }),
        nb::arg("after_in_child") = nb::cpp_function([] {
            parent = atLastFork;
            calls = 0;
        }));
    // A daemon thread may still be filtering, and C++ is about to destroy its statics.
    Py_AtExit([] { awaitCalls(); });
}

}  // namespace cv::oclfilters::python
