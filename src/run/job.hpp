#pragma once

#include <vector>

#include "core/sequence.hpp"
#include "run/areas.hpp"

namespace cv::oclfilters {

/// A sequence bound to whole images and a border. It computes any part of its results, from the
/// parts of its inputs that those need. Whole calls, tiles, streams and frames all go through here.
class Job {
public:
    /// What one pixel of the results' extent costs. It guides the size of tiles, and nothing else.
    struct Grain {
        Size2d density;  ///< How many pixels it stands for, in the image that has the most.
        Size reach;      ///< How far around it the job reads, in pixels of the extent.

        /// The part of the extent that stands for this many pixels of the densest image.
        [[nodiscard]] Size covering(Size pixels) const;
    };

    /// `border` has no BORDER_ISOLATED.
    Job(Sequence sequence, std::vector<Shape> inputs, int border);

    [[nodiscard]] const Sequence& sequence() const { return sequence_; }
    [[nodiscard]] int border() const { return border_; }
    [[nodiscard]] int inputCount() const { return sequence_.inputs; }
    [[nodiscard]] int resultCount() const { return static_cast<int>(sequence_.results.size()); }
    [[nodiscard]] Shape image(int number) const { return shapes_[number]; }
    [[nodiscard]] Shape input(int number) const { return shapes_[number]; }
    [[nodiscard]] Shape result(int number) const { return shapes_[sequence_.results[number]]; }

    /// What these areas of the results need of every image, in the sequence's order: the inputs
    /// come first. Under BORDER_WRAP a region may run past its image's edge, as withHalo says.
    [[nodiscard]] Areas needs(const Areas& results) const;

    [[nodiscard]] Grain grain(const Areas& results) const;

    /// The temporaries, as long as no image's region is larger than its size here.
    [[nodiscard]] Leases scratch(const std::vector<Size>& regions) const;

    /// Throws if an image has a type that the kernels do not take.
    void checkNative() const;

    /// There is a source for each input and a target for each result. No two of them overlap,
    /// unless both are sources.
    void compute(const Sources<Mat>& sources, const Targets<Mat>& targets) const;
    void compute(const Sources<device::Image>& sources,
                 const Targets<device::Image>& targets) const;

    /// The same, where each pass ends before the next begins.
    void computeInTurn(const Sources<Mat>& sources, const Targets<Mat>& targets) const;

private:
    /// Whether one operation takes the inputs as they are, in their order, and gives the result.
    [[nodiscard]] bool isOneOperation() const;

    /// Whether the pass before this image's computes it too.
    [[nodiscard]] bool isFurther(int image) const;

    /// Empties the regions of tables, whose size says nothing about the cost of a pixel.
    [[nodiscard]] Areas picturesIn(Areas regions) const;

    /// For each image the last pass that reads it, or else the one that gives it.
    [[nodiscard]] std::vector<int> lastUses() const;

    template <class Image>
    void computePasses(const Sources<Image>& inputs, const Targets<Image>& targets) const;

    Sequence sequence_;
    std::vector<Shape> shapes_;  ///< Of every image.
    int border_;
};

}  // namespace cv::oclfilters
