#include "job.hpp"

#include <iostream>
#include <string_view>

#include "messages.hpp"
#include "picture.hpp"
#include "progress_bar.hpp"
#include "relay.hpp"
#include "saver.hpp"
#include "staged_file.hpp"

namespace oclfilter {
namespace {

using namespace cv::oclfilters;

/// One for each row, so that neither backend's result has to be kept.
using Fingerprints = std::vector<size_t>;

void addFingerprints(const cv::Mat& rows, Fingerprints& fingerprints) {
    cv::Mat row;
    for (int y = 0; y < rows.rows; ++y) {
        rows.row(y).copyTo(row);
        // The backends may give different NaNs.
        if (row.depth() == CV_32F) {
            cv::patchNaNs(row, NAN);
        }
        fingerprints.push_back(
            std::hash<std::string_view>()({row.ptr<char>(), row.total() * row.elemSize()}));
    }
}

/// Each page is an image of its own, with its own borders.
RunInfo filterPages(const Picture& picture, const std::function<Picture()>& open,
                    const std::string& name, const Pipeline& pipeline, TileOptions options,
                    const RowSink& sink) {
    ProgressBar bar;
    // A decoder cannot go back, so each time that statistics read a page again has its own.
    std::vector<Picture> readings{picture};
    for (size_t page = 0; page < picture.pages.size(); ++page) {
        options.progress = [&](double done) {
            bar.set((page + done) / picture.pages.size());
            return true;
        };
        size_t started = 0;
        const auto source = [&](int top, cv::Mat& rows) {
            if (top == 0 && ++started > readings.size()) {
                readings.push_back(open());
            }
            inContext("cannot read " + name,
                      [&] { readRows(readings[started - 1].pages[page], top, rows); });
        };
        try {
            applyToRows(pipeline, picture.pageSize(), picture.type(), source, sink, options);
        } catch (const cv::Exception& error) {
            const auto* refusal = dynamic_cast<const ArgumentError*>(&error);
            const bool isShort =
                refusal != nullptr && refusal->problem == ArgumentError::BUDGET_TOO_SMALL;
            throw std::runtime_error("cannot filter " + name + ": " + causeOf(error) +
                                     (isShort ? "; raise --memory" : ""));
        }
    }
    return lastRun();
}

}  // namespace

void Job::run(const FileName& input, const FileName& output) const {
    vips_error_clear();
    const std::string name = input.path;
    const auto writing = [&](const auto& action) {
        return inContext("cannot write " + output.path.string(), action);
    };
    // Before the output is judged, since a batch names that after the input.
    inContext("cannot read " + name, [&] { return std::filesystem::file_size(input.path); });
    const Saver saver = writing([&] { return Saver(output); });
    const auto open = [&] {
        return inContext("cannot read " + name,
                         [&] { return Picture::open(input, saver.holdsPages()); });
    };
    const Picture picture = open();
    const cv::Size page = picture.pageSize();
    Pipeline pipeline;
    cv::Size result;
    const int type = inContext("cannot filter " + name, [&] {
        pipeline = steps.pipelineFor(page, picture.type(), picture.white);
        result = pipeline.outputSize(page);
        if (result.height > VIPS_MAX_COORD / static_cast<int>(picture.pages.size()) ||
            result.width > VIPS_MAX_COORD) {
            throw std::runtime_error(
                cv::format("the result is %dx%d; over all pages, the limit is %d a side",
                           result.width, result.height, VIPS_MAX_COORD));
        }
        return pipeline.outputType({picture.type()}, std::vector{page});
    });
    if (explains) {
        std::cout << name << ": " << page.width << 'x' << page.height << ", "
                  << cv::typeToString(picture.type()) << " to " << cv::typeToString(type) << ", "
                  << pipeline.describe({picture.type()}, {page}) << std::flush;
    }

    const StagedFile staged = writing([&] { return StagedFile(output.path); });
    Fingerprints saved;
    RunInfo where{};
    const auto produce = [&](const RowSink& sink) {
        where =
            filterPages(picture, open, name, pipeline, options, [&](int top, const cv::Mat& rows) {
                if (verifies) {
                    addFingerprints(rows, saved);
                }
                sink(top, rows);
            });
    };
    relay({result.width, result.height * static_cast<int>(picture.pages.size())}, type, produce,
          [&](const vips::VImage& pixels) {
              writing([&] { saver.save(pixels, picture, staged.path()); });
          });

    if (verifies) {
        TileOptions onCpu = options;
        onCpu.backend = BACKEND_CPU;
        Fingerprints expected;
        filterPages(open(), open, name, pipeline, onCpu,
                    [&](int, const cv::Mat& rows) { addFingerprints(rows, expected); });
        if (saved != expected) {
            const auto row =
                std::mismatch(saved.begin(), saved.end(), expected.begin(), expected.end()).first -
                saved.begin();
            throw std::runtime_error(cv::format("%s: %s and the CPU differ from row %td on",
                                                name.c_str(), where.device.c_str(), row));
        }
        std::cout << name << ": the same bytes on " << where.device << " and on the CPU\n";
    }
    writing([&] { staged.commit(); });
    if (explains) {
        std::cout << name << ": ran on " << where.device << (where.reason.empty() ? "" : ": ")
                  << where.reason << '\n';
    }
    if (!picture.omission.empty()) {
        tell(name + ": " + picture.omission);
    }
}

}  // namespace oclfilter
