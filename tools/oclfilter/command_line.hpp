#pragma once

#include <string>
#include <vector>

#include <opencv2/core.hpp>

namespace oclfilter {

/// The options as they were typed.
struct CommandLine {
    std::vector<std::string> words;
    std::vector<std::string> steps;
    std::string stepsFile;
    std::vector<std::string> settings;
    std::vector<std::string> furtherInputs;
    std::vector<std::string> furtherOutputs;
    std::string outDir;
    std::string format;
    int depth = -1;
    int border = cv::BORDER_DEFAULT;
    std::string noData;
    bool isForced = false;

    std::vector<std::string> devices{"auto"};
    size_t memory = size_t{512} << 20;
    int filesAtOnce = std::min(cv::getNumberOfCPUs(), 8);
    bool listsDevices = false;
    bool explains = false;
    bool verifies = false;
    bool testsItself = false;
    bool testsEveryType = false;

    /// Returns false if it has printed all that was asked for, such as the help.
    bool parse(int argc, char** argv);
};

}  // namespace oclfilter
