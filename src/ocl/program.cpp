#include "ocl/program.hpp"

#include <algorithm>
#include <climits>
#include <cmath>
#include <list>
#include <mutex>
#include <set>

#include "ocl/stream.hpp"

namespace cv::oclfilters::device {
namespace {

/// Each program takes about a megabyte. docs/devices.md states this number.
constexpr size_t MAX_GENERATED_PROGRAMS = 128;

/// The kernels work with any size of work-group that is a power of two and at least this.
constexpr size_t SMALLEST_GROUP = 32;

/// Builds programs through OpenCV, and takes old generated ones out of its cache, which has no
/// bound.
class Builder {
public:
    static Builder& instance() {
        // This is never destroyed, because a static FrameQueue's threads may still use it at exit.
        static auto* const builder = new Builder();
        return *builder;
    }

    /// The program is empty if it does not build.
    ocl::Program build(const ocl::ProgramSource& source, const String& options, bool isGenerated,
                       String& log) {
        ocl::Context& context = ocl::Context::getDefault();
        // Builds take a lock, so that threads which want the same program build it once, and
        // because OpenCV's first build has a race. A program that was built before is only looked
        // up, so it skips the lock and does not wait for another thread's compiler.
        const Key key(context.ptr(), std::hash<std::string>()(source.source() + options));
        std::unique_lock building(buildMutex_, std::defer_lock);
        if (!wasBuilt(key)) {
            building.lock();
        }
        ocl::Program program = context.getProg(source, options, log);
        const std::lock_guard lock(mutex_);
        if (program.empty()) {
            // OpenCV would remember the failure for good.
            context.unloadProg(program);
            return program;
        }
        built_.insert(key);
        if (isGenerated) {
            generated_.remove_if([&](const Generated& old) { return old.key == key; });
            generated_.push_front({key, context, program});
            unloadAllBut(MAX_GENERATED_PROGRAMS);
        }
        return program;
    }

    void releaseGenerated() {
        const std::lock_guard lock(mutex_);
        unloadAllBut(0);
    }

private:
    using Key = std::pair<void*, size_t>;

    struct Generated {
        Key key;
        ocl::Context context;
        ocl::Program program;
    };

    bool wasBuilt(const Key& key) {
        const std::lock_guard lock(mutex_);
        return built_.count(key) > 0;
    }

    void unloadAllBut(size_t kept) {
        for (; generated_.size() > kept; generated_.pop_back()) {
            built_.erase(generated_.back().key);
            generated_.back().context.unloadProg(generated_.back().program);
        }
    }

    std::mutex buildMutex_;
    std::mutex mutex_;
    std::set<Key> built_;
    std::list<Generated> generated_;  ///< The newest first.
};

}  // namespace

Variant& Variant::groupSize(int preferred) {
    Stream& stream = Stream::current();
    groupSize_ =
        std::min({preferred, stream.limits().groupSize, stream.kernels().groupLimit(kernel_)});
    return define("GROUP_SIZE", groupSize_);
}

Variant& Variant::divideExactly() {
    // Both a filter and its joints may call this.
    if (dividesExactly_) {
        return *this;
    }
    dividesExactly_ = Stream::current().limits().dividesExactly;
    return dividesExactly_ ? define("HAS_EXACT_DIVIDE", 1) : *this;
}

size_t Variant::hash() const {
    size_t hash = std::hash<std::string_view>()(program_.name);
    for (const auto& macro : macros_) {
        hash = hash * 31 + macro.second;
    }
    return hash;
}

std::string Variant::options() const {
    // Some compilers print their warnings on the application's standard error.
    std::string options = dividesExactly_ ? " -w -cl-fp32-correctly-rounded-divide-sqrt" : " -w";
    for (size_t i = 0; i < macroCount_; ++i) {
        options += format(" -D %s=%d", macros_[i].first, macros_[i].second);
    }
    return options;
}

Kernel& KernelCache::get(const Variant& variant) {
    Entry& entry = entryOf(variant);
    entry.lastUse = ++uses_;
    if (entry.kernel.handle.empty() && isWorthATry(entry.failedCalls)) {
        // With an empty hash OpenCV hashes the text itself, so the disk cache is never stale.
        const ocl::ProgramSource source("oclfilters",
                                        entry.program + entry.suffixes[0] + entry.suffixes[1],
                                        String(variant.program_.text)
                                            .append(variant.suffixes_[0].text)
                                            .append(variant.suffixes_[1].text),
                                        "");
        const ocl::Program program =
            Builder::instance().build(source, variant.options(), entry.isGenerated, entry.log);
        if (!program.empty()) {
            ocl::Kernel kernel;
            kernel.create(variant.kernel_, program);
            checkGroupSize(variant, kernel);
            entry.kernel.handle = kernel;
        }
    }
    if (entry.kernel.handle.empty()) {
        ++entry.failedCalls;
        CV_Error(Error::OpenCLApiCallError,
                 "could not build " + entry.program + variant.options() + "\n" + entry.log);
    }
    return entry.kernel;
}

int KernelCache::groupLimit(const char* kernel) const {
    const auto found = groupLimits_.find(kernel);
    return found == groupLimits_.end() ? INT_MAX : found->second;
}

/// A kernel that needs many registers leaves room for fewer work-items, as on Mali and Adreno.
void KernelCache::checkGroupSize(const Variant& variant, const ocl::Kernel& kernel) {
    // OpenCV gives 0 for a kernel that could not be made, or if the driver does not say.
    const size_t limit = kernel.workGroupSize();
    if (limit == 0 || limit >= static_cast<size_t>(variant.groupSize())) {
        return;
    }
    if (limit < SMALLEST_GROUP) {
        CV_Error(
            Error::StsOutOfRange,
            format("a kernel needs work-groups of %zu, and the device gives it fewer (%s, %zu)",
                   SMALLEST_GROUP, variant.kernel_, limit));
    }
    groupLimits_[variant.kernel_] = 1 << std::ilogb(limit);
    throw GroupTooLarge();
}

void unloadGeneratedPrograms() {
    Builder::instance().releaseGenerated();
}

/// A command that is still queued keeps its own hold on its kernel.
void KernelCache::dropOldGenerated(size_t kept) {
    std::vector<decltype(entries_)::iterator> generated;
    for (auto entry = entries_.begin(); entry != entries_.end(); ++entry) {
        if (entry->second.isGenerated) {
            generated.push_back(entry);
        }
    }
    std::sort(generated.begin(), generated.end(),
              [](auto a, auto b) { return a->second.lastUse > b->second.lastUse; });
    for (size_t i = kept; i < generated.size(); ++i) {
        entries_.erase(generated[i]);
    }
}

KernelCache::Entry& KernelCache::entryOf(const Variant& variant) {
    const size_t hash = variant.hash();
    for (auto [known, end] = entries_.equal_range(hash); known != end; ++known) {
        Entry& entry = known->second;
        if (entry.macros == variant.macros_ && entry.kernelName == variant.kernel_ &&
            entry.program == variant.program_.name &&
            entry.suffixes[0] == variant.suffixes_[0].name &&
            entry.suffixes[1] == variant.suffixes_[1].name) {
            return entry;
        }
    }
    Entry entry{std::string(variant.program_.name),
                {std::string(variant.suffixes_[0].name), std::string(variant.suffixes_[1].name)},
                variant.kernel_,
                variant.macros_,
                {},
                {},
                variant.program_.isGenerated || !variant.suffixes_[0].name.empty()};
    dropOldGenerated(MAX_GENERATED_PROGRAMS);
    return entries_.emplace(hash, std::move(entry))->second;
}

}  // namespace cv::oclfilters::device
