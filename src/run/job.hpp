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
        Size2d density;  ///< How many pixels it stands for in the image that has the most pixels.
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

    /// The area of every image that these areas of the results need, in the sequence's order: the
    /// inputs come first. Under BORDER_WRAP an area may run past its image's edge, as withHalo
    /// says.
    [[nodiscard]] Areas needs(const Areas& results) const;

    [[nodiscard]] Grain grain(const Areas& results) const;

    /// A bound on the temporary images, which holds while no image is needed over more than its
    /// size in `regions`.
    [[nodiscard]] Leases scratch(const std::vector<Size>& regions) const;

    /// Throws if an image has a type that the kernels do not take.
    void checkNative() const;

    /// There is a source for each input and a target for each result. No two of them overlap,
    /// unless both are sources.
    void compute(const Sources<Mat>& sources, const Targets<Mat>& targets) const;
    void compute(const Sources<device::Image>& sources,
                 const Targets<device::Image>& targets) const;

    /// Works like compute, but finishes each pass before it starts the next, without small tiles.
    void computeInTurn(const Sources<Mat>& sources, const Targets<Mat>& targets) const;

private:
    /// Whether one operation takes the inputs as they are, in their order, and gives the result.
    [[nodiscard]] bool isOneOperation() const;

    /// Whether this image is a later output of an operation, so that an earlier pass computes it.
    [[nodiscard]] bool isFurther(int image) const;

    /// Empties the areas of tables, whose size says nothing about the cost of a pixel.
    [[nodiscard]] Areas picturesIn(Areas regions) const;

    /// For each image, the last pass that reads it. If no pass does, it is the pass that computes
    /// it.
    [[nodiscard]] std::vector<int> lastUses() const;

    template <class Image>
    void computePasses(const Sources<Image>& inputs, const Targets<Image>& targets) const;

    Sequence sequence_;
    std::vector<Shape> shapes_;  ///< The shape of every image, in the sequence's order.
    int border_;
};

}  // namespace cv::oclfilters
