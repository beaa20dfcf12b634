#include "ratio_table.hpp"

#include <algorithm>
#include <ostream>

#include <opencv2/core.hpp>

namespace cv::oclfilters::perf {

bool RatioTable::ReportContext(const Context& context) {
    PrintBasicContext(&GetErrorStream(), context);
    return true;
}

void RatioTable::ReportRuns(const std::vector<Run>& runs) {
    for (const Run& run : runs) {
        const std::string& name = run.run_name.function_name;
        const size_t afterJob = name.find('/');
        const size_t afterSize = name.rfind('/');
        const std::string job = name.substr(0, afterJob);
        const std::string size = name.substr(afterJob + 1, afterSize - afterJob - 1);
        if (rows_.empty() || rows_.back().job != job || rows_.back().size != size) {
            rows_.push_back({job, size, {}});
        }
        if (!run.report_label.empty()) {
            GetOutputStream() << name << ": " << run.report_label << '\n';
        }
        rows_.back().microseconds[name.substr(afterSize + 1)] = run.GetAdjustedRealTime();
    }
}

void RatioTable::Finalize() {
    printTable({"umat", "umat_imgproc", "umat_npp", "umat_copy", "umat_odd_width", "umat_region"});
    printTable({"mat", "mat_imgproc", "mat_copy", "mat_odd_width", "mat_region"});
    printTable({"threads_8", "threads_1"});
    printTable({"bare_enqueue", "issue"});
    printTable({"pinned", "pageable"});
    printTable({"frames_pinned", "frames_transfers_only", "frames_pageable"});
    printTable({"tiled"});
    printTable({"streamed"});
}

/// Ratios are to the first contender.
void RatioTable::printTable(const std::vector<std::string>& contenders) {
    std::string body;
    for (Row& row : rows_) {
        const double base = row.microseconds[contenders.front()];
        if (base == 0) {
            continue;
        }
        body += "| " + row.job + " | " + row.size + format(" | %.1f |", base);
        for (size_t i = 1; i < contenders.size(); ++i) {
            const double time = row.microseconds[contenders[i]];
            body += time == 0 ? " |" : format(" %.1f (%.2fx) |", time, time / base);
        }
        body += '\n';
    }
    if (body.empty()) {
        return;
    }
    std::string header = "\n| Job, in microseconds | Size |";
    std::string rule = "|---|---|";
    for (const std::string& contender : contenders) {
        header += " " + contender + " |";
        rule += "--:|";
    }
    GetOutputStream() << header << '\n' << rule << '\n' << body;
}

}  // namespace cv::oclfilters::perf
