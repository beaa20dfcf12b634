#include "filters/statistics/summary.hpp"
#include "filters/statistics/tallies.hpp"
#include "opencv2/oclfilters/tone.hpp"
#include "run/run.hpp"

namespace cv::oclfilters {

void histogram(InputArray src, OutputArray hist, int bins, double low, double high,
               InputArray mask) {
    constexpr int MAX_BINS = 1 << 20;
    const Arguments arguments("histogram");
    std::vector<Input> inputs{arguments.image("src", src)};
    const int type = inputs.front().type();
    if (bins < 1 || bins > MAX_BINS) {
        arguments.refuse(format("bins is %d; use 1 to %d", bins, MAX_BINS));
    }
    if (!(low < high && std::isfinite((high - low) * bins))) {
        arguments.refuse(
            format("low is %g and high is %g; use finite numbers, with low below high", low, high));
    }
    if (!mask.empty()) {
        const Input& marks = inputs.emplace_back(arguments.imageOfAnyDepth("mask", mask));
        arguments.checkType("mask", marks.type(), marks.type() == CV_8UC1, "CV_8UC1");
        arguments.checkSameSize("mask", marks.size(), "src", inputs.front().size());
    }

    std::vector<double> edges(bins + 1, high);
    for (int bin = 0; bin < bins; ++bin) {
        edges[bin] = std::min(low + (high - low) * bin / bins, high);
    }
    // Bytes are fastest counted by value, and sorted into the bins afterwards.
    Counts::Options options{Counts::Binning::VALUES, {}, !mask.empty()};
    std::vector<float> firstValues{0};
    if (CV_MAT_DEPTH(type) == CV_8U) {
        firstValues.resize(edges.size());
        std::transform(edges.begin(), edges.end(), firstValues.begin(),
                       [](double edge) { return std::clamp(std::ceil(edge), 0.0, 256.0); });
    } else {
        options.binning = Counts::Binning::EDGES;
        options.edges = std::move(edges);
    }
    Summary::Settings settings;
    settings.entries = bins;
    Sequence passes = Sequence::of(std::make_shared<Counts>(type, std::move(options)),
                                   static_cast<int>(inputs.size()));
    passes.chain(std::make_shared<Summary>(Summary::Kind::HISTOGRAM, type, settings,
                                           std::move(firstValues)));
    run(arguments, std::move(passes), inputs, hist, WHOLE_IMAGES);
}

}  // namespace cv::oclfilters
