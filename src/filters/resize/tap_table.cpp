#include "filters/resize/tap_table.hpp"

#include <algorithm>
#include <list>
#include <mutex>

#include "cpu/bordered_line.hpp"

namespace cv::oclfilters {
namespace {

using Tables = std::vector<std::shared_ptr<const TapTable>>;

/// Where each output's padded taps start, so that none starts before the one to its left, or
/// less than `leastStep` after it.
std::vector<int> orderedStarts(const Taps& taps, int leastStep = 0) {
    std::vector<int> starts = taps.first;
    for (int i = taps.length() - 2; i >= 0; --i) {
        starts[i] = std::min(starts[i], starts[i + 1] - leastStep);
    }
    return starts;
}

int paddedTaps(const Taps& taps, const std::vector<int>& starts) {
    int most = 1;
    for (int i = 0; i < taps.length(); ++i) {
        most = std::max(most, taps.end(i) - starts[i]);
    }
    return most;
}

int fractionBitsOf(const std::vector<float>& weights) {
    const auto isWhole = [](float units) { return units >= 0 && units == std::floor(units); };
    int bits = 0;
    for (auto weight = weights.begin(); weight != weights.end() && bits < TapTable::MANY_BITS;) {
        if (isWhole(*weight * static_cast<float>(1 << bits))) {
            ++weight;
        } else {
            ++bits;
        }
    }
    return bits;
}

/// Cuts the source into blocks of MAX_TAPS. The first of the two has a sum for each block and each
/// output that reads it, block by block, and the second adds those up.
std::pair<Taps, Taps> splitIntoBlocks(const Taps& taps) {
    const std::vector<int> starts = orderedStarts(taps);
    std::vector<std::vector<int>> sumsOf(taps.length());
    Taps partial{taps.sourceLength};
    for (int block = 0, open = 0; block < taps.sourceLength; block += TapTable::MAX_TAPS) {
        const int blockEnd = block + TapTable::MAX_TAPS;
        while (open < taps.length() && taps.end(open) <= block) {
            ++open;
        }
        for (int output = open; output < taps.length() && starts[output] < blockEnd; ++output) {
            const Range pixels(std::max(taps.first[output], block),
                               std::min(taps.end(output), blockEnd));
            for (int pixel = pixels.start; pixel < pixels.end; ++pixel) {
                partial.weights.push_back(taps.weight(output, pixel));
            }
            if (pixels.start < pixels.end) {
                sumsOf[output].push_back(partial.length());
                partial.endOutput(pixels.start);
            }
        }
    }
    partial.step = 1.0 * partial.sourceLength / partial.length();

    Taps total{partial.length(), 1.0 * partial.length() / taps.length()};
    for (const std::vector<int>& sums : sumsOf) {
        for (const int sum : sums) {
            total.weights.resize(total.starts.back() + (sum - sums.front()));
            total.weights.push_back(1);
        }
        total.endOutput(sums.front());
    }
    return {std::move(partial), std::move(total)};
}

Tables makeTables(Taps taps) {
    Tables tables;
    while (paddedTaps(taps, orderedStarts(taps)) > TapTable::MAX_TAPS) {
        auto [partial, total] = splitIntoBlocks(taps);
        tables.push_back(std::make_shared<TapTable>(partial));
        taps = std::move(total);
    }
    tables.push_back(std::make_shared<TapTable>(taps));
    return tables;
}

/// Enough for both axes of a deep pyramid, down and up again.
class RecentTables {
public:
    Tables find(const Sampling& sampling) {
        const std::lock_guard lock(mutex_);
        const auto found = std::find_if(entries_.begin(), entries_.end(), [&](const auto& entry) {
            return entry.first.key() == sampling.key();
        });
        if (found == entries_.end()) {
            return {};
        }
        entries_.splice(entries_.begin(), entries_, found);
        return found->second;
    }

    void add(const Sampling& sampling, const Tables& tables) {
        constexpr size_t MAX_ENTRIES = 64;
        constexpr size_t MAX_BYTES = 16 << 20;
        if (bytesOf(tables) > MAX_BYTES) {
            return;
        }
        const std::lock_guard lock(mutex_);
        entries_.emplace_front(sampling, tables);
        bytes_ += bytesOf(tables);
        while (entries_.size() > MAX_ENTRIES || bytes_ > MAX_BYTES) {
            bytes_ -= bytesOf(entries_.back().second);
            entries_.pop_back();
        }
    }

private:
    static size_t bytesOf(const Tables& tables) {
        size_t bytes = 0;
        for (const auto& table : tables) {
            bytes += table->words().total() * table->words().elemSize();
        }
        return bytes;
    }

    std::mutex mutex_;
    std::list<std::pair<Sampling, Tables>> entries_;  ///< Most recently used first.
    size_t bytes_ = 0;
};

}  // namespace

TapTable::TapTable(const Taps& taps)
    : sourceLength_(taps.sourceLength),
      length_(taps.length()),
      fractionBits_(fractionBitsOf(taps.weights)),
      step_(taps.step) {
    std::vector<int> starts = orderedStarts(taps);
    const int count = paddedTaps(taps, starts);
    for (int& start : starts) {
        start = std::min(start, sourceLength_ - count);
    }
    if (count > FEW_TAPS && step_ >= 2) {
        if (std::vector<int> even = orderedStarts(taps, static_cast<int>(step_));
            paddedTaps(taps, even) == count) {
            starts = std::move(even);
        }
    }
    // A vector of weights may start at any output.
    words_ = Mat::zeros(1 + count, cpu::cacheFriendlyPitch(length_ + cpu::MOST_LANES), CV_32F);
    std::copy(starts.begin(), starts.end(), words_.ptr<int>());
    for (int output = 0; output < length_; ++output) {
        for (int pixel = taps.first[output]; pixel < taps.end(output); ++pixel) {
            words_.at<float>(1 + pixel - starts[output], output) = taps.weight(output, pixel);
        }
    }
    measureSteps();
    findEvenRun();
}

void TapTable::measureSteps() {
    double furthestBehind = first()[0];
    for (int output = 1; output < length_; ++output) {
        leastStep_ = std::min(leastStep_, first()[output] - first()[output - 1]);
        mostStep_ = std::max(mostStep_, first()[output] - first()[output - 1]);
        const double lead = first()[output] - output * step_;
        furthestBehind = std::min(furthestBehind, lead);
        jitter_ = std::max(jitter_, lead - furthestBehind);
    }
    leastStep_ = std::min(leastStep_, mostStep_);
    // The margin covers the rounding of positions up to 2^28.
    jitter_ += 1e-6;
}

void TapTable::findEvenRun() {
    const auto repeatsTheOneBefore = [&](int output) {
        bool repeats = first()[output] - first()[output - 1] == mostStep_;
        for (int tap = 0; repeats && tap < taps(); ++tap) {
            repeats = weights(tap)[output] == weights(tap)[output - 1];
        }
        return repeats;
    };
    evenRun_ = {length_ / 2, length_ / 2 + 1};
    while (evenRun_.start > 0 && repeatsTheOneBefore(evenRun_.start)) {
        --evenRun_.start;
    }
    while (evenRun_.end < length_ && repeatsTheOneBefore(evenRun_.end)) {
        ++evenRun_.end;
    }
}

int TapTable::advance(int steps) const {
    return static_cast<int>(
        std::min<double>(steps * step_ + jitter_, first()[length_ - 1] - first()[0]));
}

int TapTable::outputsWithin(int pixels) const {
    if (jitter_ < pixels / 4.0) {
        return static_cast<int>(std::min<double>(std::ceil((pixels - jitter_) / step_), INT_MAX));
    }
    // Partial sums lie closer together in the middle than at the edges, so steps say little of
    // them.
    int fewest = length_;
    for (int output = 0; output + fewest <= length_; ++output) {
        while (fewest > 1 && first()[output + fewest - 1] - first()[output] >= pixels) {
            --fewest;
        }
    }
    return fewest;
}

Tables tablesFor(const Sampling& sampling) {
    // Never destroyed: the threads of a static FrameQueue may outlive it.
    static auto& recent = *new RecentTables();
    Tables tables = recent.find(sampling);
    if (tables.empty()) {
        tables = makeTables(sampling.taps());
        recent.add(sampling, tables);
    }
    return tables;
}

}  // namespace cv::oclfilters
