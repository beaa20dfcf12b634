// Tiles of images that are in the host's memory.

#include <algorithm>

#include "pipeline/bound.hpp"
#include "run/outputs.hpp"
#include "run/overlap.hpp"
#include "tiles/dispatcher.hpp"

namespace cv::oclfilters {

TileReport applyTiled(const Pipeline& pipeline, InputArrayOfArrays src, OutputArray dst,
                      const TileOptions& options) {
    const Arguments arguments("applyTiled");
    std::vector<Input> inputs = arguments.images("src", src);
    BoundPipeline bound = BoundPipeline::of(arguments, pipeline, inputs, options.ddepth);
    const Placement placement = Placement::of(arguments, std::move(bound.sequence), inputs,
                                              options.borderType | bound.borderFlags);
    const Devices devices = devicesToUse(arguments, options.backend, options.devices);
    const Outputs outputs(arguments, dst, placement);
    Sources<Mat> sources;
    for (int i = 0; i < placement.job.inputCount(); ++i) {
        if (inputs[i].onDevice() || outputs.areUMats()) {
            arguments.refuse("src or dst is a UMat; pass Mats, or call Pipeline::apply");
        }
        sources.push_back(placement.hostSource(i, inputs[i].host));
    }

    TiledJob tiled{placement.job, placement.results, static_cast<int>(devices.size())};
    std::vector<bool> isApart(outputs.count());
    for (int i = 0; i < outputs.count(); ++i) {
        const auto overlaps = [&](const Source<Mat>& source) {
            return overlap(source.pixels, outputs.host(i));
        };
        const bool needsCopy =
            outputs.isKept(i) && std::any_of(sources.begin(), sources.end(), overlaps);
        tiled.overlapCopyBytes +=
            needsCopy ? scratchBytes(outputs.shape(i).size, outputs.shape(i).type) : 0;
        // A new image replaces the old one only once it is complete, since the old one may be src.
        isApart[i] = needsCopy || (!outputs.isKept(i) && outputs.isReplaceable());
    }
    const Tiling tiling = Tiling::choose(arguments, tiled, options.budget);

    Targets<Mat> targets(outputs.count(), {Mat(), placement.origin});
    for (int i = 0; i < outputs.count(); ++i) {
        Mat& result = targets[i].pixels;
        if (isApart[i]) {
            result.allocator = outputs.isKept(i) ? nullptr : outputs.allocator(i);
            result.create(outputs.shape(i).size, outputs.shape(i).type);
        } else {
            outputs.create(i);
            result = outputs.host(i);
        }
    }
    Dispatcher dispatcher(arguments, tiled, tiling, devices, options);
    for (int strip = 0; strip < dispatcher.stripCount() && !dispatcher.report().cancelled;
         ++strip) {
        dispatcher.submit(sources, targets);
    }
    const bool isComplete = dispatcher.awaitStrips(dispatcher.stripCount());
    for (int i = 0; isComplete && i < outputs.count(); ++i) {
        if (isApart[i]) {
            outputs.isKept(i) ? targets[i].pixels.copyTo(outputs.host(i))
                              : outputs.replace(i, targets[i].pixels);
        }
    }
    dispatcher.conclude();
    return dispatcher.report();
}

}  // namespace cv::oclfilters
