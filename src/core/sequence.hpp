#pragma once

#include <memory>
#include <vector>

#include "core/operation.hpp"

namespace cv::oclfilters {

/// Operations that read each other's results. Images are numbered: first the inputs, then what each
/// pass gives.
struct Sequence {
    struct Pass {
        std::shared_ptr<const Operation> operation;
        std::vector<int> sources;
        /// An operation with several outputs has a Pass for each, and this says which. The first of
        /// those passes computes them all.
        int output = 0;
    };

    int inputs = 1;
    std::vector<Pass> passes{};
    std::vector<int> results{};  ///< With none listed, the last image is the one result.

    /// One pass that reads every input.
    static Sequence of(std::shared_ptr<const Operation> operation, int inputs = 1);

    [[nodiscard]] int lastImage() const { return inputs + static_cast<int>(passes.size()) - 1; }

    /// These two return the number of the last image that they add.
    int add(std::shared_ptr<const Operation> operation, std::vector<int> sources);
    int add(const Sequence& part, const std::vector<int>& sources);

    /// Adds a pass of another sequence, whose images have these numbers here.
    int add(Pass pass, const std::vector<int>& renumbered);

    /// Adds a pass that reads the last image.
    void chain(std::shared_ptr<const Operation> operation) {
        add(std::move(operation), {lastImage()});
    }

    /// Whether any pass reads a source in this way.
    [[nodiscard]] bool has(Access access) const;

    /// How far a pixel reads through all the neighbourhoods. A change of size counts for nothing.
    [[nodiscard]] Size reach() const;

    /// The steps in which the image's origin can move without changing any result.
    [[nodiscard]] Size alignment() const;
};

}  // namespace cv::oclfilters
