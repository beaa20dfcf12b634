#pragma once

#include <functional>
#include <string>
#include <vector>

#include <opencv2/core.hpp>

namespace cv::oclfilters::perf {

/// `spare` is a temporary of the contender's own kind that lasts from call to call.
using Call = std::function<void(InputArray src, InputOutputArray spare, OutputArray dst)>;

/// What NPP is to do for a job.
struct NppJob {
    enum Kind { NONE, GRAY, FILTER, GRAY_FILTER, SEPARABLE };

    Kind kind = NONE;
    Mat_<float> kernel;
};

struct Job {
    std::string name;
    int type;
    Call ours;
    Call imgproc;  ///< At its fastest, on a Mat or a UMat.
    NppJob npp;
    bool imgprocUsesDevice = true;
};

std::vector<Job> jobs();

}  // namespace cv::oclfilters::perf
