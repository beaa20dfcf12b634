#pragma once

#include <exception>
#include <memory>
#include <string>

#include <nanobind/nanobind.h>
// Every file must see the same conversions of nanobind, so they are all included here.
#include <nanobind/stl/array.h>
#include <nanobind/stl/map.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

/// How our work lives beside the interpreter's threads, its forks and its exit.
namespace cv::oclfilters::python {

namespace nb = nanobind;

/// Raises `oclfilters.<kind>`.
[[noreturn]] void raiseError(const char* kind, const std::string& message);

[[noreturn]] void sleepForEver();

/// Runs code that may wait for the GIL. At exit, Python before 3.14 ends a daemon thread by
/// unwinding it from that wait, which would abort the process. So the thread sleeps instead, as in
/// 3.14.
template <class Work>
auto inInterpreter(const Work& work) {
    try {
        return work();
    } catch (const std::exception&) {
        throw;
    } catch (...) {
        sleepForEver();
    }
}

/// While it lives, other Python threads run, and a fork or the exit waits.
class WithoutGil {
public:
    WithoutGil();
    WithoutGil(const WithoutGil&) = delete;
    WithoutGil& operator=(const WithoutGil&) = delete;
    ~WithoutGil();

private:
    PyThreadState* thread_;
};

/// Calls back into Python from the scope of a WithoutGil.
template <class Work>
auto withGil(const Work& work) {
    return inInterpreter([&] {
        // An unwinding thread has no GIL to give up, so this must not be a destructor's job.
        const PyGILState_STATE state = PyGILState_Ensure();
        try {
            auto result = work();
            PyGILState_Release(state);
            return result;
        } catch (const std::exception&) {
            PyGILState_Release(state);
            throw;
        }
    });
}

/// Marks work that goes on while Python runs, as tiles and frames do. Nobody can wait for its end.
class BackgroundWork {
public:
    BackgroundWork();
    BackgroundWork(const BackgroundWork&) = delete;
    BackgroundWork& operator=(const BackgroundWork&) = delete;
    ~BackgroundWork();
};

/// Waits a few seconds at most for other threads' calls, and tells whether all work has ended. The
/// caller holds the GIL, so no more can start.
bool awaitIdle();

/// False in a child whose parent had loaded the OpenCL driver, since the driver's threads are gone.
bool mayUseDriver();

/// Raises unless mayUseDriver().
void claimDriver();

struct DeleteIfDriverIsOurs {
    template <class T>
    void operator()(T* object) const {
        if (mayUseDriver()) {
            delete object;
        }
    }
};

/// Owns an object whose destructor calls the driver or joins threads, and so must not run where
/// mayUseDriver() is false.
template <class T>
using DriverOwned = std::unique_ptr<T, DeleteIfDriverIsOurs>;

void watchForksAndExit();

}  // namespace cv::oclfilters::python
