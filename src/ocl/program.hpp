#pragma once

#include <array>
#include <map>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include <opencv2/core/ocl.hpp>

namespace cv::oclfilters::device {

/// OpenCL C source. The name identifies the text.
struct Program {
    std::string_view name;
    std::string_view text;
    /// Callers can generate any number of programs, so only the recent ones are kept.
    bool isGenerated = false;
};

/// One kernel of a program, with the macros that it is built with. Every call describes its variant
/// anew, so this formats no text until a program has to be built.
class Variant {
public:
    /// The kernel's name, like each macro's, is a string literal.
    Variant(const Program& program, const char* kernel) : program_(program), kernel_(kernel) {}

    Variant& define(const char* name, int value) {
        macros_.at(macroCount_++) = {name, value};
        return *this;
    }

    /// Sets GROUP_SIZE to `preferred`, or to less if the device or this kernel takes less.
    Variant& groupSize(int preferred);

    /// Adds a generated formula to the end of the program.
    Variant& append(const Program& suffix) {
        suffixes_.at(suffixes_[0].name.empty() ? 0 : 1) = suffix;
        return *this;
    }

    /// Lets opencl/common/divide.cl use the device's own division and square root, if they are
    /// exact.
    Variant& divideExactly();

    [[nodiscard]] int groupSize() const { return groupSize_; }

private:
    friend class KernelCache;
    using Macros = std::array<std::pair<const char*, int>, 24>;

    [[nodiscard]] size_t hash() const;
    [[nodiscard]] std::string options() const;

    Program program_;
    std::array<Program, 2> suffixes_;
    const char* kernel_;
    Macros macros_{};
    size_t macroCount_ = 0;
    int groupSize_ = 1;
    bool dividesExactly_ = false;  ///< The macros imply this, so the cache need not compare it.
};

/// A failure may be temporary, but a build can take a second. So we try again only after 1, 2, 4,
/// 8, ... failures.
constexpr bool isWorthATry(uint64_t failuresInARow) {
    return (failuresInARow & (failuresInARow - 1)) == 0;
}

/// A built kernel, which keeps its arguments from one launch to the next.
struct Kernel {
    ocl::Kernel handle;
    std::vector<std::string> values;  ///< The bytes last given to each argument.
};

/// This is thrown when a kernel turns out to need smaller work-groups than its device allows.
/// Variant::groupSize knows the limit from then on, so the operation can start again.
struct GroupTooLarge {};

/// Takes every generated program out of OpenCV's cache. Each is freed with its last kernel.
void unloadGeneratedPrograms();

/// The kernels of one thread in one context. OpenCV caches the programs behind them, in memory for
/// all threads and on disk. A kernel is not shared, because it holds its arguments.
class KernelCache {
public:
    /// Throws with the build log if the variant does not build, or throws GroupTooLarge.
    Kernel& get(const Variant& variant);

    /// The largest work-group that all kernels of this name have taken so far.
    [[nodiscard]] int groupLimit(const char* kernel) const;

    /// Frees the generated kernels, all but this many of the most recent.
    void dropOldGenerated(size_t kept);

private:
    struct Entry {
        std::string program;
        std::array<std::string, 2> suffixes;
        const char* kernelName;
        Variant::Macros macros;
        Kernel kernel;
        String log;
        bool isGenerated;
        uint64_t failedCalls = 0;
        uint64_t lastUse = 0;
    };

    Entry& entryOf(const Variant& variant);
    void checkGroupSize(const Variant& variant, const ocl::Kernel& kernel);

    /// This lists only the kernels whose limit is below the device's.
    std::map<std::string_view, int> groupLimits_;
    std::unordered_multimap<size_t, Entry> entries_;
    uint64_t uses_ = 0;
};

}  // namespace cv::oclfilters::device
