#include "messages.hpp"

#include <iostream>
#include <sstream>
#include <system_error>

#include <glib.h>
#include <opencv2/core.hpp>

namespace oclfilter {

bool matches(const std::string& text, const char* pattern) {
    return g_regex_match_simple(pattern, text.c_str(), G_REGEX_RAW, GRegexMatchFlags()) != 0;
}

std::string causeOf(const std::exception& error) {
    if (const auto* known = dynamic_cast<const cv::Exception*>(&error)) {
        const std::string function = known->func + ": ";
        return known->err.substr(known->err.rfind(function, 0) == 0 ? function.size() : 0);
    }
    if (const auto* known = dynamic_cast<const std::system_error*>(&error)) {
        return known->code().message();
    }
    return error.what();
}

void tell(const std::string& text) {
    // libvips adds a line for each layer and each thread that saw an error.
    std::istringstream lines(text);
    std::string joined;
    for (std::string line; std::getline(lines, line);) {
        if (joined.find(line) == std::string::npos) {
            joined += (joined.empty() ? "" : "; ") + line;
        }
    }
    std::cerr << "oclfilter: " << joined << '\n';
}

}  // namespace oclfilter
