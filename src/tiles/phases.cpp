#include "tiles/phases.hpp"

#include <numeric>
#include <optional>

#include "run/tally.hpp"

namespace cv::oclfilters {
namespace {

const Tally* asTally(const Sequence::Pass& pass) {
    return dynamic_cast<const Tally*>(pass.operation.get());
}

/// Counts one area of an image. Without an area it is never computed, and serves only to tell what
/// the counting of any area would need.
class PartOfTally final : public Operation {
public:
    PartOfTally(const Tally& tally, std::optional<Rect> area) : tally_(tally), area_(area) {}

    [[nodiscard]] int outputType() const override { return tally_.outputType(); }
    [[nodiscard]] Size outputSize(Size source) const override {
        return area_ ? tally_.outputSize(source) : source;
    }
    [[nodiscard]] Rect needs(int source, Rect area) const override {
        return source == 0 ? area_.value_or(area) : EVERYTHING;
    }
    [[nodiscard]] Access access(int source) const override {
        return source == 0 && !area_ ? Access::ALONG_AXES : tally_.access(source);
    }

    void compute(const Sources<Mat>& sources, const Target<Mat>& target) const override {
        tally_.count(sources, needs(0, {}), target.pixels);
    }
    void compute(const Sources<device::Image>& sources,
                 const Target<device::Image>& target) const override {
        tally_.count(sources, needs(0, {}), target.pixels);
    }

private:
    const Tally& tally_;
    std::optional<Rect> area_;
};

Source<Mat> sourceOf(const Mat& table, int border) {
    return {table, {}, table.size(), border};
}

}  // namespace

Phases::Phases(const Job& job, Areas results) : whole_(job) {
    findTables();
    const Sequence& all = job.sequence();
    const auto renumbered = [&](std::vector<int> images) {
        for (int& image : images) {
            image = renumbered_[image];
        }
        return images;
    };

    // Every phase has all the passes that give pictures, and runs those that it needs.
    Sequence pictures{all.inputs + static_cast<int>(tables_.size())};
    for (int image = all.inputs; image <= all.lastImage(); ++image) {
        if (const Sequence::Pass& pass = all.passes[image - all.inputs]; renumbered_[image] < 0) {
            renumbered_[image] = pictures.add(pass, renumbered_);
        }
    }

    for (int phase = 0;; ++phase) {
        Sequence measuring = pictures;
        Areas areas;
        std::vector<int> counted;
        for (int i = 0; i < static_cast<int>(tables_.size()); ++i) {
            const Sequence::Pass& pass = passOf(tables_[i]);
            if (const Tally* tally = asTally(pass);
                tally != nullptr && tables_[i].phase == phase + 1) {
                measuring.results.push_back(measuring.add(
                    std::make_shared<PartOfTally>(*tally, std::nullopt), renumbered(pass.sources)));
                areas.emplace_back(Point(), job.image(pass.sources.front()).size);
                counted.push_back(i);
            }
        }
        if (counted.empty()) {
            break;
        }
        phases_.push_back({jobOf(std::move(measuring)), std::move(areas), std::move(counted)});
    }
    pictures.results = renumbered(all.results);
    phases_.push_back({jobOf(std::move(pictures)), std::move(results), {}});
}

/// A table is what a tally gives, or a pass that reads nothing but tables.
void Phases::findTables() {
    const Sequence& all = whole_.sequence();
    renumbered_.assign(all.lastImage() + 1, -1);
    std::iota(renumbered_.begin(), renumbered_.begin() + all.inputs, 0);
    std::vector<int> phases(renumbered_.size());
    for (int image = all.inputs; image <= all.lastImage(); ++image) {
        const Sequence::Pass& pass = all.passes[image - all.inputs];
        bool readsOnlyTables = true;
        for (const int source : pass.sources) {
            phases[image] = std::max(phases[image], phases[source]);
            readsOnlyTables = readsOnlyTables && renumbered_[source] >= all.inputs;
        }
        const bool isTally = asTally(pass) != nullptr;
        phases[image] += isTally ? 1 : 0;
        if (isTally || readsOnlyTables) {
            renumbered_[image] = all.inputs + static_cast<int>(tables_.size());
            tables_.push_back({image, phases[image]});
        }
    }
}

const Sequence::Pass& Phases::passOf(const Table& table) const {
    return whole_.sequence().passes[table.image - pictureCount()];
}

Job Phases::jobOf(Sequence sequence) const {
    std::vector<Shape> inputs;
    inputs.reserve(sequence.inputs);
    for (int i = 0; i < sequence.inputs; ++i) {
        inputs.push_back(whole_.image(i < pictureCount() ? i : tables_[i - pictureCount()].image));
    }
    return {std::move(sequence), std::move(inputs), whole_.border()};
}

size_t Phases::tableBytes() const {
    size_t bytes = 0;
    for (const Table& table : tables_) {
        bytes += scratchBytes(whole_.image(table.image).size, whole_.image(table.image).type);
    }
    return bytes;
}

std::vector<Size> Phases::countedSizes(int phase) const {
    std::vector<Size> sizes;
    for (const int table : phases_[phase].counted) {
        sizes.push_back(whole_.image(tables_[table].image).size);
    }
    return sizes;
}

void Phases::start(int phase) {
    for (Table& table : tables_) {
        const Sequence::Pass& pass = passOf(table);
        const auto [size, type] = whole_.image(table.image);
        if (asTally(pass) != nullptr && table.phase == phase + 1) {
            table.values = Mat::zeros(size, type);
        } else if (asTally(pass) == nullptr && table.phase == phase) {
            Sources<Mat> sources;
            for (const int source : pass.sources) {
                sources.push_back(sourceOf(tables_[renumbered_[source] - pictureCount()].values,
                                           whole_.border()));
            }
            table.values.create(size, type);
            pass.operation->compute(sources, {table.values, {}});
        }
    }
}

Tile Phases::tile(int phase, Sources<Mat> pictures, const Targets<Mat>& targets,
                  const Areas& parts) {
    for (const Table& table : tables_) {
        pictures.push_back(sourceOf(table.phase <= phase ? table.values : Mat(), whole_.border()));
    }
    const std::vector<int>& counted = phases_[phase].counted;
    if (counted.empty()) {
        return {&job(phase), std::move(pictures), partsOf(targets, parts)};
    }

    Sequence sequence = job(phase).sequence();
    Targets<Mat> counts(counted.size());
    for (size_t i = 0; i < counted.size(); ++i) {
        const Table& table = tables_[counted[i]];
        if (!parts[i].empty()) {
            sequence.passes[sequence.results[i] - sequence.inputs].operation =
                std::make_shared<PartOfTally>(*asTally(passOf(table)), parts[i]);
            counts[i].pixels.create(table.values.size(), table.values.type());
        }
    }
    const auto own = std::make_shared<Job>(jobOf(std::move(sequence)));
    Tile tile{own.get(), std::move(pictures), counts};
    tile.token = own;
    tile.whenDone = [this, &counted, counts] {
        const std::lock_guard lock(mergeMutex_);
        for (size_t i = 0; i < counted.size(); ++i) {
            if (const Table& table = tables_[counted[i]]; !counts[i].pixels.empty()) {
                asTally(passOf(table))->merge(counts[i].pixels, table.values);
            }
        }
    };
    return tile;
}

}  // namespace cv::oclfilters
