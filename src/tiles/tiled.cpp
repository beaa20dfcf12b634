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
    BoundPipeline bound =
        BoundPipeline::of(arguments, pipeline, inputs, options.ddepth,
                          backendOf(devicesToUse(arguments, options.backend, options.devices)));
    const Placement placement = Placement::of(arguments, std::move(bound.sequence), inputs,
                                              options.borderType | bound.borderFlags);
    const Outputs outputs(arguments, dst, placement);
    Sources<Mat> sources;
    for (int i = 0; i < placement.job.inputCount(); ++i) {
        if (inputs[i].onDevice() || outputs.areUMats()) {
            arguments.refuse("src or dst is a UMat; pass Mats, or call Pipeline::apply");
        }
        sources.push_back(placement.hostSource(i, inputs[i].host));
    }

    size_t overlapCopyBytes = 0;
    std::vector<bool> isApart(outputs.count());
    for (int i = 0; i < outputs.count(); ++i) {
        const auto overlaps = [&](const Source<Mat>& source) {
            return overlap(source.pixels, outputs.host(i));
        };
        const bool needsCopy =
            outputs.isKept(i) && std::any_of(sources.begin(), sources.end(), overlaps);
        overlapCopyBytes +=
            needsCopy ? scratchBytes(outputs.shape(i).size, outputs.shape(i).type) : 0;
        // A new image replaces the old one only once it is complete, since the old one may be src.
        isApart[i] = needsCopy || (!outputs.isKept(i) && outputs.isReplaceable());
    }
    Schedule schedule(arguments, placement.job, placement.results, options, false,
                      overlapCopyBytes);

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
    TileReport report = schedule.run([&](const TiledJob& tiled, const Tiling& tiling) {
        Dispatcher dispatcher = schedule.dispatcher(tiled, tiling);
        for (int strip = 0; strip < dispatcher.stripCount() && !dispatcher.isCancelled(); ++strip) {
            dispatcher.submit(sources, targets);
        }
        dispatcher.awaitStrips(dispatcher.stripCount());
    });
    for (int i = 0; !report.cancelled && i < outputs.count(); ++i) {
        if (isApart[i]) {
            outputs.isKept(i) ? targets[i].pixels.copyTo(outputs.host(i))
                              : outputs.replace(i, targets[i].pixels);
        }
    }
    return report;
}

}  // namespace cv::oclfilters
