#include "job.hpp"

#include <iostream>
#include <string_view>

#include "files/saver.hpp"
#include "files/staged_file.hpp"
#include "messages.hpp"
#include "relay.hpp"
#include "streaming.hpp"

namespace oclfilter {
namespace {

using namespace cv::oclfilters;

/// There is a hash for each row, so that neither backend's result has to be kept.
using Fingerprints = std::vector<size_t>;

/// A sink that takes fingerprints of the rows, and passes the rows on to `next` if there is one.
RowSink fingerprinting(Fingerprints& fingerprints, const RowSink& next = {}) {
    return [&fingerprints, next](int top, const cv::Mat& rows) {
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
        if (next) {
            next(top, rows);
        }
    };
}

/// One run of a job.
class Run {
public:
    Run(const Job& job, const FileName& input, const std::vector<FileName>& outputs)
        : job_(job),
          input_(input),
          outputs_(outputs),
          changes_(outputs.size()),
          fingerprints_(outputs.size()),
          report_(std::any_of(outputs.begin(), outputs.end(), std::mem_fn(&FileName::isPipe))
                      ? std::cerr
                      : std::cout) {}

    void complete() {
        openInputs();
        plan();
        for (const FileName& output : outputs_) {
            writing(output, [&] { staged_.emplace_back(output); });
        }
        filterAndSave();
        if (job_.verifies) {
            verify();
        }
        // No output is replaced until all of them are whole.
        for (size_t i = 0; i < outputs_.size(); ++i) {
            writing(outputs_[i], [&] { finish(i); });
        }
        for (size_t i = 0; i < outputs_.size(); ++i) {
            writing(outputs_[i], [&] { staged_[i].commit(); });
            if (const std::string changes = changes_[i].text(); !changes.empty()) {
                tell(input_.label + " to " + outputs_[i].label + ": " + changes);
            }
        }
        if (job_.explains) {
            report_ << input_.label << ": ran on " << where_.device
                    << (where_.reason.empty() ? "" : ": ") << where_.reason << '\n';
        }
    }

private:
    /// Temporary files appear in an error under the names that the user knows.
    template <class Action>
    static void onFile(const char* verb, const FileName& name, const Action& action) {
        try {
            action();
        } catch (const std::exception& error) {
            throw std::runtime_error(
                verb + name.label + ": " +
                replaced(causeOf(error), R"([^\s"']*/\.oclfilter-\w{6}/[\w.]+)", name.label));
        }
    }

    template <class Action>
    static void writing(const FileName& output, const Action& action) {
        onFile("cannot write ", output, action);
    }

    void openInputs() {
        // The input is checked before the outputs, since a batch names those after the input.
        onFile("cannot read ", input_, [&] { return loaderFor(input_); });
        Wishes wishes{true, job_.steps.all.front().fitsInto, job_.noData};
        for (const FileName& output : outputs_) {
            writing(output,
                    [&] { wishes.allPages = Format(output).holdsPages() && wishes.allPages; });
        }
        onFile("cannot read ", input_, [&] { pictures_.emplace_back(input_, wishes); });
        const int pages = pictures_.front().file().pageCount();
        for (const FileName& further : job_.furtherInputs) {
            onFile("cannot read ", further, [&] {
                const Loader& file =
                    pictures_.emplace_back(further, Wishes{pages > 1, {}, job_.noData}).file();
                if (!file.omission().empty() && pages == 1 &&
                    pictures_.front().file().omission().empty()) {
                    throw std::runtime_error("it has several pages and " + input_.label +
                                             " has one; choose one by [page=0] after its name");
                }
                if (file.pageCount() != 1 && file.pageCount() != pages) {
                    throw std::runtime_error(
                        cv::format("it has %d pages; expected one, or %d as in %s",
                                   file.pageCount(), pages, input_.label.c_str()));
                }
            });
        }
    }

    void plan() {
        std::vector<Result> inputs;
        inputs.reserve(pictures_.size());
        for (const Picture& picture : pictures_) {
            inputs.push_back(picture.asRead());
        }
        inContext("cannot filter " + input_.label, [&] {
            plan_ = Plan::of(job_.steps, inputs, job_.depth);
            for (const Result& result : plan_.results) {
                if (result.size.height > VIPS_MAX_COORD / pictures_.front().file().pageCount() ||
                    result.size.width > VIPS_MAX_COORD) {
                    throw std::runtime_error(
                        cv::format("the result is %dx%d; over all pages, the limit is %d a side",
                                   result.size.width, result.size.height, VIPS_MAX_COORD));
                }
            }
        });
        if (job_.explains) {
            report_ << input_.label << ": " << inputs[0].size.width << 'x' << inputs[0].size.height
                    << ", " << cv::typeToString(plan_.inputTypes[0]) << " to "
                    << cv::typeToString(plan_.results[0].samples.type()) << ", "
                    << plan_.pipeline.describe(plan_.inputTypes, plan_.inputSizes) << std::flush;
        }
    }

    void filterAndSave() {
        const Picture& first = pictures_.front();
        std::vector<Outlet> outlets;
        for (size_t i = 0; i < outputs_.size(); ++i) {
            const Result& result = plan_.results[i];
            outlets.push_back(
                {{result.size.width, result.size.height * first.file().pageCount()},
                 result.samples,
                 [&, i](const vips::VImage& pixels) {
                     writing(outputs_[i], [&] {
                         changes_[i] =
                             Saver(outputs_[i], first, result).save(pixels, staged_[i].path());
                     });
                 }});
        }
        relay(
            [&](std::vector<RowSink> sinks) {
                for (size_t i = 0; job_.verifies && i < sinks.size(); ++i) {
                    sinks[i] = fingerprinting(fingerprints_[i], sinks[i]);
                }
                where_ = streamPages(pictures_, plan_, sinks, job_.options, job_.showsProgress);
            },
            outlets);
    }

    void verify() {
        TileOptions onCpu = job_.options;
        onCpu.backend = BACKEND_CPU;
        std::vector<Fingerprints> expected(outputs_.size());
        std::vector<RowSink> sinks;
        sinks.reserve(expected.size());
        for (Fingerprints& fingerprints : expected) {
            sinks.push_back(fingerprinting(fingerprints));
        }
        streamPages(pictures_, plan_, sinks, onCpu, job_.showsProgress);
        for (size_t i = 0; i < outputs_.size(); ++i) {
            if (const Fingerprints& saved = fingerprints_[i]; saved != expected[i]) {
                const auto row = std::mismatch(saved.begin(), saved.end(), expected[i].begin(),
                                               expected[i].end())
                                     .first -
                                 saved.begin();
                throw std::runtime_error(cv::format("%s: %s and the CPU differ from row %td on",
                                                    input_.label.c_str(), where_.device.c_str(),
                                                    row));
            }
        }
        report_ << input_.label << ": the same bytes on " << where_.device << " and on the CPU\n";
    }

    void finish(size_t i) {
        const auto isReplaced = [&](const FileName& file) {
            return outputs_[i].isSameFileAs(file);
        };
        const std::string advice = "; choose another output, or give --force";
        if (!staged_[i].finish()) {
            changes_[i].remarks.emplace_back(
                "the file is yours now, since only root can give it back to its owner");
        }
        if (job_.isForced) {
            return;
        }
        if (isReplaced(input_) && changes_[i].losesData()) {
            throw std::runtime_error("it is the input, and the result holds less (" +
                                     changes_[i].text() + ")" + advice);
        }
        if (!isReplaced(input_) &&
            std::any_of(job_.furtherInputs.begin(), job_.furtherInputs.end(), isReplaced)) {
            throw std::runtime_error("it is a further input" + advice);
        }
    }

    const Job& job_;
    const FileName& input_;
    const std::vector<FileName>& outputs_;
    std::deque<Picture> pictures_;
    Plan plan_;
    std::deque<StagedFile> staged_;
    std::vector<Changes> changes_;
    std::vector<Fingerprints> fingerprints_;
    RunInfo where_{};
    std::ostream& report_;
};

}  // namespace

void Job::run(const FileName& input, const std::vector<FileName>& outputs) const {
    Run(*this, input, outputs).complete();
}

}  // namespace oclfilter
