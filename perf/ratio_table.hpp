#pragma once

#include <map>
#include <string>
#include <vector>

#include <benchmark/benchmark.h>

namespace cv::oclfilters::perf {

/// Prints Markdown tables of our times beside the others', with each one's ratio to ours.
class RatioTable final : public benchmark::BenchmarkReporter {
public:
    bool ReportContext(const Context& context) override;
    void ReportRuns(const std::vector<Run>& runs) override;
    void Finalize() override;

private:
    struct Row {
        std::string job;
        std::string size;
        std::map<std::string, double> microseconds;
    };

    void printTable(const std::vector<std::string>& contenders);

    std::vector<Row> rows_;
};

}  // namespace cv::oclfilters::perf
