#pragma once

#include <exception>
#include <stdexcept>
#include <string>

namespace oclfilter {

/// Whether a Perl-style pattern occurs in the text.
bool matches(const std::string& text, const char* pattern);

/// What went wrong, without the library's function and source position.
std::string causeOf(const std::exception& error);

/// Prints one line to standard error, however many the text has.
void tell(const std::string& text);

/// Runs `action`, and puts `context` before the cause if it fails.
template <class Action>
auto inContext(const std::string& context, const Action& action) {
    try {
        return action();
    } catch (const std::exception& error) {
        throw std::runtime_error(context + ": " + causeOf(error));
    }
}

}  // namespace oclfilter
