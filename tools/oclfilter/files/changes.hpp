#pragma once

#include <string>
#include <vector>

#include "text.hpp"

namespace oclfilter {

/// How a saved file falls short of its input.
struct Changes {
    /// The names of what was dropped, such as "the map position".
    std::vector<std::string> dropped;
    /// The names of dropped parts that were only copies of the picture.
    std::vector<std::string> previews;
    std::vector<std::string> losses;   ///< Clauses, such as "page 2 was not filtered".
    std::vector<std::string> remarks;  ///< Clauses on changes that lose nothing.

    [[nodiscard]] bool losesData() const { return !dropped.empty() || !losses.empty(); }

    /// All the changes in one line, which is empty if there are none.
    [[nodiscard]] std::string text() const {
        std::vector<std::string> names = dropped;
        names.insert(names.end(), previews.begin(), previews.end());
        std::string line = names.empty() ? "" : "dropped " + listOf(names);
        for (const auto* clauses : {&losses, &remarks}) {
            for (const std::string& clause : *clauses) {
                line += (line.empty() ? "" : "; ") + clause;
            }
        }
        return line;
    }
};

}  // namespace oclfilter
