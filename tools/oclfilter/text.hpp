#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

/// Patterns are in Perl's style, and match bytes.
namespace oclfilter {

/// The whole match, and then each group.
using Groups = std::vector<std::string>;

bool matches(std::string_view text, const std::string& pattern);

/// The groups of the first match, or none if there is no match.
Groups groupsOf(std::string_view text, const std::string& pattern);

/// The text with another in place of each match.
std::string replaced(std::string_view text, const std::string& pattern,
                     const std::function<std::string(const Groups&)>& replacement);
std::string replaced(std::string_view text, const std::string& pattern,
                     const std::string& replacement);

/// A pattern that matches just this text.
std::string literally(const std::string& text);

bool startsWith(std::string_view text, std::string_view start);

/// Such as "a, b and c".
std::string listOf(const std::vector<std::string>& items);

}  // namespace oclfilter
