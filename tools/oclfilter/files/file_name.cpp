#include "files/file_name.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <mutex>

#include <opencv2/core.hpp>
#include <vips/vips8>

#include "files/scratch_folder.hpp"
#include "files/system.hpp"
#include "messages.hpp"
#include "text.hpp"

namespace oclfilter {
namespace {

namespace fs = std::filesystem;

/// Tells the suffix of a common format from the file's first bytes.
std::string suffixByContents(const fs::path& path) {
    const char* loader = vips_foreign_find_load(path.c_str());
    const Groups format =
        groupsOf(loader != nullptr ? loader : "", "Jpeg|Png|Tiff|Webp|gif|Ppm|Jxl");
    return format.empty() ? "" : "." + cv::toLowerCase(format[0] == "Ppm" ? "pnm" : format[0]);
}

}  // namespace

FileName::FileName(const std::string& typed) {
    char* start = vips_filename_get_filename(typed.c_str());
    path = label = start;
    g_free(start);
    if (const size_t open = label.size(); open < typed.size()) {
        options = typed.substr(open + 1, typed.rfind(']') - open - 1);
    }
    suffix = cv::toLowerCase(path.extension());
}

FileName FileName::ofInput(const std::string& typed) {
    FileName name(typed);
    std::error_code ignored;
    if (!name.isPipe() && !fs::is_fifo(name.path, ignored)) {
        return name;
    }
    if (name.isPipe()) {
        name.label = "standard input";
    }
    inContext("cannot copy " + name.label + " to " + g_get_tmp_dir(), [&] {
        const Descriptor pipe(name.isPipe() ? dup(STDIN_FILENO)
                                            : open(name.path.c_str(), O_RDONLY));
        if (isatty(pipe.number) != 0) {
            throw std::runtime_error("it is a terminal; pipe a picture in, or name a file");
        }
        name.spool_ = std::make_shared<ScratchFolder>(g_get_tmp_dir());
        name.path = name.spool_->path() / "input";
        copyAll(pipe.number, Descriptor(creat(name.path.c_str(), S_IRUSR | S_IWUSR)).number);
    });
    name.suffix = suffixByContents(name.path);
    return name;
}

FileName FileName::ofOutput(const std::string& typed, const std::string& format) {
    FileName name(typed);
    name.setFormat(format);
    if (name.isPipe()) {
        name.label = "standard output";
    }
    return name;
}

FileName FileName::outputIn(const fs::path& folder, const std::string& format) const {
    FileName output("");
    output.path = folder / path.filename();
    output.suffix = suffix;
    if (!format.empty()) {
        output.setFormat(format);
        // The suffix keeps the letter case in which it was typed.
        output.path.replace_extension(format.substr(0, format.find('[')));
    }
    output.label = output.path;
    return output;
}

void FileName::setFormat(const std::string& format) {
    if (!format.empty()) {
        const FileName pattern((startsWith(format, ".") ? "name" : "name.") + format);
        suffix = pattern.suffix;
        options =
            pattern.options + (pattern.options.empty() || options.empty() ? "" : ",") + options;
    }
}

bool FileName::isSameFileAs(const FileName& other) const {
    std::error_code ignored;
    return !isPipe() && !other.isPipe() && fs::equivalent(path, other.path, ignored);
}

bool FileName::hasOption(const std::string& names) const {
    return matches(options, R"((^|,)\s*()" + names + R"()\s*(=|,|$))");
}

std::string FileName::optionsAfter(const std::string& defaults) const {
    return "[" + defaults + (options.empty() ? "" : "," + options) + "]";
}

void FileName::checkOptions(const char* operation) const {
    if (options.empty()) {
        return;
    }
    // For a value out of range, GLib only logs a complaint and keeps the default.
    thread_local std::string complaint;
    static std::once_flag once;
    std::call_once(once, [] {
        g_log_set_handler(
            "GLib-GObject", static_cast<GLogLevelFlags>(G_LOG_LEVEL_WARNING | G_LOG_LEVEL_CRITICAL),
            [](const char*, GLogLevelFlags, const char* text, void*) { complaint = text; },
            nullptr);
    });
    complaint.clear();
    VipsOperation* trial = vips_operation_new(operation);
    const int status =
        vips_object_set_from_string(VIPS_OBJECT(trial), ("[" + options + "]").c_str());
    g_object_unref(trial);
    if (status != 0) {
        throw std::runtime_error(causeOf(vips::VError()) +
                                 (hasOption("(?i:quality)|q") ? "quality is Q, as in [Q=80]" : ""));
    }
    if (!complaint.empty()) {
        throw std::runtime_error(complaint);
    }
}

}  // namespace oclfilter
