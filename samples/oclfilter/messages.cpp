#include "messages.hpp"

#include <iostream>
#include <sstream>
#include <system_error>

#include <opencv2/core.hpp>

namespace oclfilter {

std::string causeOf(const std::exception& error) {
    if (const auto* known = dynamic_cast<const cv::Exception*>(&error)) {
        return known->err;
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
