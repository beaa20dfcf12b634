#include "ocl/program.hpp"

#include <algorithm>
#include <list>
#include <mutex>

#include "ocl/stream.hpp"

namespace cv::oclfilters::device {
namespace {

/// Each takes about a megabyte. docs/devices.md states this number.
constexpr size_t MAX_GENERATED_PROGRAMS = 128;

/// Builds programs through OpenCV, and takes old generated ones out of its cache, which has no
/// bound.
class Builder {
public:
    static Builder& instance() {
        // Never destroyed: the threads of a static FrameQueue may outlive it.
        static auto* const builder = new Builder();
        return *builder;
    }

    /// The program is empty if it does not build.
    ocl::Program build(const ocl::ProgramSource& source, const String& options, bool isGenerated,
                       String& log) {
        // Threads that want one program then build it once. OpenCV's first build also has a race.
        const std::lock_guard lock(mutex_);
        ocl::Context& context = ocl::Context::getDefault();
        ocl::Program program = context.getProg(source, options, log);
        if (program.empty()) {
            // OpenCV would remember the failure for good.
            context.unloadProg(program);
        } else if (isGenerated) {
            generated_.remove_if(
                [&](const auto& old) { return old.second.ptr() == program.ptr(); });
            generated_.emplace_front(context, program);
            unloadAllBut(MAX_GENERATED_PROGRAMS);
        }
        return program;
    }

    void releaseGenerated() {
        const std::lock_guard lock(mutex_);
        unloadAllBut(0);
    }

private:
    void unloadAllBut(size_t kept) {
        for (; generated_.size() > kept; generated_.pop_back()) {
            generated_.back().first.unloadProg(generated_.back().second);
        }
    }

    std::mutex mutex_;
    std::list<std::pair<ocl::Context, ocl::Program>> generated_;  ///< The newest first.
};

}  // namespace

Variant& Variant::groupSize(int preferred) {
    groupSize_ = std::min(preferred, Stream::current().limits().groupSize);
    return define("GROUP_SIZE", groupSize_);
}

Variant& Variant::divideExactly() {
    dividesExactly_ = Stream::current().limits().dividesExactly;
    return define("HAS_EXACT_DIVIDE", static_cast<int>(dividesExactly_));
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
        const ocl::ProgramSource source("oclfilters", entry.program + entry.suffix,
                                        String(variant.program_.text).append(variant.suffix_.text),
                                        "");
        const ocl::Program program =
            Builder::instance().build(source, variant.options(), entry.isGenerated, entry.log);
        if (!program.empty()) {
            entry.kernel.handle.create(variant.kernel_, program);
        }
    }
    if (entry.kernel.handle.empty()) {
        ++entry.failedCalls;
        CV_Error(Error::OpenCLApiCallError,
                 "could not build " + entry.program + variant.options() + "\n" + entry.log);
    }
    return entry.kernel;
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
            entry.program == variant.program_.name && entry.suffix == variant.suffix_.name) {
            return entry;
        }
    }
    Entry entry{std::string(variant.program_.name),
                std::string(variant.suffix_.name),
                variant.kernel_,
                variant.macros_,
                {},
                {},
                variant.program_.isGenerated || variant.suffix_.isGenerated};
    dropOldGenerated(MAX_GENERATED_PROGRAMS);
    return entries_.emplace(hash, std::move(entry))->second;
}

}  // namespace cv::oclfilters::device
