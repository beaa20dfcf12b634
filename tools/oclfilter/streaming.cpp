#include "streaming.hpp"

#include "messages.hpp"
#include "progress_bar.hpp"
#include "text.hpp"

namespace oclfilter {
namespace {

using namespace cv::oclfilters;

/// Gives the rows of a page as often as statistics ask for them.
class PageSource {
public:
    explicit PageSource(const Picture& picture) : picture_(picture) {}

    void turnTo(int page) {
        page_ = page;
        readings_ = 0;
    }

    void operator()(int top, cv::Mat& rows) {
        inContext("cannot read " + picture_.file().name().label, [&] {
            if (top == 0) {
                startReading();
            }
            picture_.readRows(image_, top, rows);
        });
    }

private:
    void startReading() {
        if (picture_.file().pageCount() == 1) {
            image_ = picture_.open()(0);
            return;
        }
        // A decoder cannot go back. So each reading of a page has its own decoder, which then goes
        // on to the next page.
        if (readings_ == decoders_.size()) {
            decoders_.push_back(picture_.open());
        }
        image_ = decoders_[readings_++](page_);
    }

    const Picture& picture_;
    std::vector<Pages> decoders_;
    vips::VImage image_;
    int page_ = 0;
    size_t readings_ = 0;
};

/// Rewords the library's message about a budget in bytes, so that it names --memory.
std::string explained(const cv::Exception& error, size_t budget) {
    const auto* refusal = dynamic_cast<const ArgumentError*>(&error);
    const Groups need = groupsOf(error.err, R"(needs (\d+)(, because .*)?)");
    if (refusal == nullptr || refusal->problem != ArgumentError::BUDGET_TOO_SMALL || need.empty()) {
        return causeOf(error);
    }
    return cv::format("the steps need more than %zu bytes%s; raise --memory to %.0fMB", budget,
                      need[2].c_str(), std::ceil(std::stod(need[1]) / (1 << 20)));
}

}  // namespace

RunInfo streamPages(const std::deque<Picture>& pictures, const Plan& plan,
                    const std::vector<RowSink>& sinks, TileOptions options, bool showsProgress) {
    std::vector<PageSource> sources(pictures.begin(), pictures.end());
    std::vector<RowSource> callbacks;
    std::transform(sources.begin(), sources.end(), std::back_inserter(callbacks),
                   [](PageSource& source) { return std::ref(source); });
    const Loader& first = pictures.front().file();
    ProgressBar bar;
    for (int page = 0; page < first.pageCount(); ++page) {
        options.progress = [&](double done) {
            if (showsProgress) {
                bar.set((page + done) / first.pageCount());
            }
            return true;
        };
        for (PageSource& source : sources) {
            source.turnTo(page);
        }
        try {
            applyToRows(plan.pipeline, plan.inputSizes, plan.inputTypes, callbacks, sinks, options);
        } catch (const cv::Exception& error) {
            throw std::runtime_error("cannot filter " + first.name().label + ": " +
                                     explained(error, options.budget));
        }
    }
    return lastRun();
}

}  // namespace oclfilter
