#pragma once

#include <cstdlib>
#include <stdexcept>
#include <string>

/// Reads a whole argument as a number. std::stod would take "1,5" for 1.
inline double number(const std::string& text) {
    char* end = nullptr;
    const double value = std::strtod(text.c_str(), &end);
    if (text.empty() || *end != '\0') {
        throw std::runtime_error("'" + text + "' is not a number; write one such as 1.5");
    }
    return value;
}
