#pragma once

#include <vector>

#include "core/arguments.hpp"
#include "core/input.hpp"
#include "core/operation.hpp"
#include "opencv2/oclfilters/tiles.hpp"

namespace cv::oclfilters {

/// As run, for applyTiled.
TileReport runTiled(const Arguments& arguments, const Operation& operation,
                    const std::vector<Input>& inputs, OutputArray dst, const TileOptions& options);

/// As run, for applyToRows.
TileReport runStreamed(const Arguments& arguments, const Operation& operation, Size size,
                       const std::vector<int>& types, const std::vector<RowSource>& sources,
                       const RowSink& sink, const TileOptions& options);

}  // namespace cv::oclfilters
