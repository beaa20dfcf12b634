#include "text.hpp"

#include <memory>

#include <glib.h>

namespace oclfilter {
namespace {

/// Visits each match with its position, for as long as `visit` returns true.
void forEachMatch(std::string_view text, const std::string& pattern,
                  const std::function<bool(size_t, const Groups&)>& visit) {
    const std::unique_ptr<GRegex, decltype(&g_regex_unref)> regex(
        g_regex_new(pattern.c_str(), G_REGEX_RAW, GRegexMatchFlags(), nullptr), g_regex_unref);
    GMatchInfo* match = nullptr;
    g_regex_match_full(regex.get(), text.empty() ? "" : text.data(),
                       static_cast<gssize>(text.size()), 0, GRegexMatchFlags(), &match, nullptr);
    const std::unique_ptr<GMatchInfo, decltype(&g_match_info_free)> owner(match, g_match_info_free);
    for (; g_match_info_matches(match) != 0; g_match_info_next(match, nullptr)) {
        Groups groups(g_regex_get_capture_count(regex.get()) + 1);
        int start = 0;
        for (int i = g_match_info_get_match_count(match) - 1, end = 0; i >= 0; --i) {
            g_match_info_fetch_pos(match, i, &start, &end);
            groups[i] = start < 0 ? "" : text.substr(start, end - start);
        }
        if (!visit(start, groups)) {
            return;
        }
    }
}

}  // namespace

bool matches(std::string_view text, const std::string& pattern) {
    return !groupsOf(text, pattern).empty();
}

Groups groupsOf(std::string_view text, const std::string& pattern) {
    Groups first;
    forEachMatch(text, pattern, [&](size_t, const Groups& groups) {
        first = groups;
        return false;
    });
    return first;
}

std::string replaced(std::string_view text, const std::string& pattern,
                     const std::function<std::string(const Groups&)>& replacement) {
    std::string result;
    size_t done = 0;
    forEachMatch(text, pattern, [&](size_t start, const Groups& groups) {
        result.append(text.substr(done, start - done)).append(replacement(groups));
        done = start + groups[0].size();
        return true;
    });
    return result.append(text.substr(done));
}

std::string replaced(std::string_view text, const std::string& pattern,
                     const std::string& replacement) {
    return replaced(text, pattern, [&](const Groups&) { return replacement; });
}

std::string literally(const std::string& text) {
    return replaced(text, R"([[:punct:]])", [](const Groups& sign) { return '\\' + sign[0]; });
}

bool startsWith(std::string_view text, std::string_view start) {
    return text.substr(0, start.size()) == start;
}

std::string listOf(const std::vector<std::string>& items) {
    std::string list;
    for (size_t i = 0; i < items.size(); ++i) {
        list += (i == 0 ? "" : i + 1 < items.size() ? ", " : " and ") + items[i];
    }
    return list;
}

}  // namespace oclfilter
