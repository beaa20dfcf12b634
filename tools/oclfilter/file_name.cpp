#include "file_name.hpp"

#include <vips/vips8>

namespace oclfilter {

FileName::FileName(const std::string& typed) {
    char* start = vips_filename_get_filename(typed.c_str());
    path = start;
    g_free(start);
    if (const size_t open = path.native().size(); open < typed.size()) {
        options = typed.substr(open + 1, typed.rfind(']') - open - 1);
    }
}

std::string FileName::optionsAfter(const std::string& defaults) const {
    return "[" + defaults + (options.empty() ? "" : "," + options) + "]";
}

void FileName::checkOptions(const char* operation) const {
    // For a value out of range, GLib only logs a complaint and keeps the default.
    const auto complain = [](const char*, GLogLevelFlags, const char* text, void*) {
        vips_error(nullptr, "%s", text);
    };
    const auto levels = static_cast<GLogLevelFlags>(G_LOG_LEVEL_WARNING | G_LOG_LEVEL_CRITICAL);
    const guint handler = g_log_set_handler("GLib-GObject", levels, complain, nullptr);
    vips_error_clear();
    VipsOperation* trial = vips_operation_new(operation);
    vips_object_set_from_string(VIPS_OBJECT(trial), ("[" + options + "]").c_str());
    g_object_unref(trial);
    g_log_remove_handler("GLib-GObject", handler);
    if (*vips_error_buffer() != '\0') {
        throw vips::VError(std::string(vips_error_buffer()));
    }
}

}  // namespace oclfilter
