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
    enum Kind { NONE, GRAY, FILTER, GRAY_FILTER, SEPARABLE, MEDIAN };

    Kind kind = NONE;
    Mat_<float> kernel{};  ///< Of a median, only the size counts.
};

struct Job {
    std::string name;
    int type;
    Call ours;
    Call imgproc;  ///< At its fastest, on a Mat or a UMat. Empty if it has no such filter.
    NppJob npp{};
    bool imgprocUsesDevice = true;
    std::function<Mat(Size size, int type)> image{};  ///< If it is not noise.
    bool needsEvenSizes = false;
};

/// Without this flag imgproc's Gaussian takes a UMat to the host and back.
constexpr int STOCK_BORDER = BORDER_DEFAULT | BORDER_ISOLATED;

/// Such as "gray_8UC3".
std::string nameOf(const std::string& filter, int type);

Job grayAndSharpen();
std::vector<Job> familyJobs();
std::vector<Job> resizeJobs();
std::vector<Job> colourJobs();
std::vector<Job> warpJobs();
std::vector<Job> toneJobs();
std::vector<Job> pipelineJobs();
std::vector<Job> jobs();

void addWholeJobs();

}  // namespace cv::oclfilters::perf
