#include "messages.hpp"

#include <unistd.h>

#include <iostream>
#include <sstream>
#include <system_error>

#include <opencv2/core.hpp>
#include <vips/vips8>

#include "text.hpp"

namespace oclfilter {

std::string causeOf(const std::exception& error) {
    if (const auto* known = dynamic_cast<const cv::Exception*>(&error)) {
        const std::string function = known->func + ": ";
        return known->err.substr(known->err.rfind(function, 0) == 0 ? function.size() : 0);
    }
    if (const auto* known = dynamic_cast<const std::system_error*>(&error)) {
        return known->code().message();
    }
    if (dynamic_cast<const vips::VError*>(&error) != nullptr) {
        // Each line starts with the name of a part of libvips, or of a file.
        return replaced(error.what(), R"((?m)^\S+: )", "");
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
    // This clears any progress bar from the line.
    std::cerr << std::string(isatty(STDERR_FILENO) != 0 ? "\033[K" : "") + "oclfilter: " + joined +
                     '\n';
}

}  // namespace oclfilter
