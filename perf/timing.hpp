#pragma once

#include <functional>
#include <string>

#include <benchmark/benchmark.h>
#include <opencv2/core.hpp>

namespace cv::oclfilters::perf {

/// Calls rotate over this many images, so that no cache holds a call's input from the last one.
constexpr int ROTATION = 4;

/// Random pixels, the same for every contender.
const Mat& randomImage(Size size, int type);

/// Reports the time of one call: the median over batches of `call(slot)`, each ended by `wait`.
void timeCalls(benchmark::State& state, const std::function<void(int slot)>& call,
               const std::function<void()>& wait);

/// Registers a benchmark whose body reports one time. The name is "job/size/contender".
void add(const std::string& job, Size size, const std::string& contender,
         const std::function<void(benchmark::State&)>& body);

}  // namespace cv::oclfilters::perf
