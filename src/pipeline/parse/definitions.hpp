#pragma once

#include <map>
#include <string>
#include <vector>

namespace cv::oclfilters {

/// What each name has meant, statement by statement. A function sees the names as they were where
/// it was defined, so it cannot call itself, and a later definition does not change it.
template <class Meaning>
class Definitions {
public:
    void add(std::string_view name, int statement, Meaning meaning) {
        byName_[std::string(name)].emplace(statement, std::move(meaning));
    }

    /// The last meaning before that statement, or null.
    [[nodiscard]] const Meaning* find(std::string_view name, int statement) const {
        const auto all = byName_.find(name);
        if (all == byName_.end()) {
            return nullptr;
        }
        const auto last = all->second.upper_bound(statement);
        return last != all->second.end() ? &last->second : nullptr;
    }

    void listNames(int statement, std::vector<std::string>& names) const {
        for (const auto& [name, meanings] : byName_) {
            if (meanings.rbegin()->first < statement) {
                names.push_back(name);
            }
        }
    }

private:
    std::map<std::string, std::map<int, Meaning, std::greater<>>, std::less<>> byName_;
};

}  // namespace cv::oclfilters
