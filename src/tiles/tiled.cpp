#include "pipeline/bound.hpp"
#include "tiles/tiles.hpp"

namespace cv::oclfilters {

TileReport applyTiled(const Pipeline& pipeline, InputArrayOfArrays src, OutputArray dst,
                      const TileOptions& options) {
    const Arguments arguments("applyTiled");
    std::vector<Input> inputs = arguments.images("src", src);
    // A copy, which a callback cannot change under the lanes.
    const Pipeline own = pipeline;  // NOLINT(performance-unnecessary-copy-initialization)
    const auto bound = BoundPipeline::of(arguments, own, inputs, options.ddepth);
    return runTiled(arguments, bound.operation, inputs, dst, options);
}

TileReport applyToRows(const Pipeline& pipeline, Size size, const std::vector<int>& types,
                       const std::vector<RowSource>& sources, const RowSink& sink,
                       const TileOptions& options) {
    const Arguments arguments("applyToRows");
    if (sources.size() != types.size()) {
        arguments.refuse(format("there are %zu sources and %zu types; pass a type for each",
                                sources.size(), types.size()));
    }
    for (size_t i = 0; i < sources.size(); ++i) {
        arguments.checkSize("the image", size, CV_MAT_CN(types[i]));
        if (!sources[i] || !sink) {
            arguments.refuse("a source or the sink is empty; pass functions");
        }
    }
    const Pipeline own = pipeline;  // NOLINT(performance-unnecessary-copy-initialization)
    const auto bound = BoundPipeline::of(arguments, own, types, options.ddepth);
    return runStreamed(arguments, bound.operation, size,
                       {types.begin(), types.begin() + bound.inputCount},
                       {sources.begin(), sources.begin() + bound.inputCount}, sink, options);
}

TileReport applyToRows(const Pipeline& pipeline, Size size, int type, const RowSource& source,
                       const RowSink& sink, const TileOptions& options) {
    return applyToRows(pipeline, size, std::vector{type}, std::vector{source}, sink, options);
}

}  // namespace cv::oclfilters
