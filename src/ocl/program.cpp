#include "ocl/program.hpp"

#include <mutex>

#include "ocl/stream.hpp"

namespace cv::oclfilters::device {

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
    if (entry.kernel.handle.empty() && isWorthATry(entry.failedCalls)) {
        // Threads that want one program then build it once. OpenCV's first build also has a race.
        static std::mutex mutex;
        const std::lock_guard lock(mutex);
        // With an empty hash OpenCV hashes the text itself, so the disk cache is never stale.
        const ocl::ProgramSource source("oclfilters", entry.program + entry.suffix,
                                        String(variant.program_.text).append(variant.suffix_.text),
                                        "");
        if (!entry.kernel.handle.create(variant.kernel_, source, variant.options(), &entry.log)) {
            // OpenCV would remember the failure for good.
            ocl::Program failed;
            ocl::Context::getDefault().unloadProg(failed);
        }
    }
    if (entry.kernel.handle.empty()) {
        ++entry.failedCalls;
        CV_Error(Error::OpenCLApiCallError,
                 "could not build " + entry.program + variant.options() + "\n" + entry.log);
    }
    return entry.kernel;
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
                {}};
    return entries_.emplace(hash, std::move(entry))->second;
}

}  // namespace cv::oclfilters::device
