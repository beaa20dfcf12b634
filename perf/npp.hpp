#pragma once

#include <benchmark/benchmark.h>

#include "jobs.hpp"

namespace cv::oclfilters::perf {

bool hasCudaDevice();

void timeNpp(benchmark::State& state, const NppJob& job, const Mat& image);

}  // namespace cv::oclfilters::perf
