#include "ocl/launch.hpp"
#include "pipeline/ocl/window.hpp"
#include "pipeline/plan/fused.hpp"

namespace cv::oclfilters {
namespace {

void launch(const FusedProgram& program, const std::vector<double>& parameters,
            const Sources<device::Image>& sources, const Target<device::Image>& target) {
    const Formula& formula = program.formula;
    const int localBytes = device::Stream::current().limits().localBytes;
    const auto window = Window::choose(formula, std::min(localBytes, Window::PROMISED_BYTES));
    if (!window || !program.kernel || formula.sources.size() > Window::MAX_SOURCES) {
        CV_Error(Error::StsOutOfRange, "the formula does not fit the device");
    }
    int alignedSources = 0;
    for (size_t i = 0; i < formula.sources.size(); ++i) {
        if (device::isAligned(sources[i], target.origin.x, sources[i].pixels.channels())) {
            alignedSources |= 1 << i;
        }
    }
    const int channels = target.pixels.channels();
    const Size tile(window->tile.width * channels, window->tile.height);
    const Size margin = marginInQuads(formula.stages.front());
    const int room = std::max(static_cast<int>(parameters.size()), 1);

    device::Variant variant(program.kernel->program(), "formula");
    variant.groupSize(Window::GROUP_SIZE)
        .divideExactly()
        .define("ALIGNED_SOURCES", alignedSources)
        .define("DST_CHANNELS", channels)
        .define("PARAMETERS", room)
        .define("MARGIN_QUADS", margin.width)
        .define("MARGIN_ROWS", margin.height)
        .define("ITEM_ROWS", window->itemRows);
    device::describeTile(variant, target.pixels, tile, tile.width);

    device::Launch launch(variant);
    for (size_t i = 0; i < formula.sources.size(); ++i) {
        launch.source(sources[i], target.origin);
    }
    for (size_t i = formula.firstTable(); i < sources.size(); ++i) {
        launch.plain(sources[i].pixels);
    }
    for (const device::Image& further : target.further) {
        launch.plain(further);
    }
    if (!formula.constants.empty()) {
        launch.constant(program.constants);
    }
    launch.target(target.pixels)
        .frame(sources.front(), target.origin)
        .weights(parameters.data(), parameters.size(), room)
        .overTiles(tile);
}

}  // namespace

void Fused::compute(const Sources<device::Image>& sources,
                    const Target<device::Image>& target) const {
    withPerSampleView(formula_, sources, target, [&](const auto& from, const auto& to) {
        launch(*program_, parameters_, from, to);
    });
}

}  // namespace cv::oclfilters
