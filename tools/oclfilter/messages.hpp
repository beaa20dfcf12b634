#pragma once

#include <exception>
#include <stdexcept>
#include <string>

namespace oclfilter {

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
