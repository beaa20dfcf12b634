#pragma once

#include <mutex>
#include <vector>

#include "tiles/tile.hpp"

namespace cv::oclfilters {

/// Splits a job with statistics into jobs that tiles can compute. Each phase but the last goes over
/// the whole image, and ends in small tables that the later ones read. A job with no statistics is
/// one phase.
///
/// The inputs of every phase are the job's own pictures, and then all the tables.
class Phases {
public:
    Phases(const Job& job, Areas results);

    [[nodiscard]] int count() const { return static_cast<int>(phases_.size()); }
    [[nodiscard]] int pictureCount() const { return whole_.inputCount(); }
    [[nodiscard]] size_t tableBytes() const;

    /// The job that a phase cuts into tiles. If the phase measures statistics, its results have the
    /// size of the measured images, and serve only to tell what each tile needs.
    [[nodiscard]] const Job& job(int phase) const { return phases_[phase].job; }
    [[nodiscard]] const Areas& results(int phase) const { return phases_[phase].results; }

    /// The sizes of the tables that each tile gives. The last phase has none.
    [[nodiscard]] std::vector<Size> countedSizes(int phase) const;

    /// Works out the tables that the phase reads. The phases before it are complete.
    void start(int phase);

    /// The tile for these parts of the phase's results. Only the last phase has targets.
    [[nodiscard]] Tile tile(int phase, Sources<Mat> pictures, const Targets<Mat>& targets,
                            const Areas& parts);

private:
    struct Table {
        int image;  ///< The table's number among the images of the whole job.
        int phase;  ///< The first phase that can read the table.
        Mat values{};
    };

    struct Phase {
        Job job;
        Areas results;
        std::vector<int> counted;  ///< For each result, the table that it is counted into.
    };

    void findTables();
    [[nodiscard]] const Sequence::Pass& passOf(const Table& table) const;
    [[nodiscard]] Job jobOf(Sequence sequence) const;

    const Job& whole_;
    std::vector<Table> tables_;
    std::vector<Phase> phases_;
    /// The number that each image of the whole job has in the phases.
    std::vector<int> renumbered_;
    std::mutex mergeMutex_;
};

}  // namespace cv::oclfilters
