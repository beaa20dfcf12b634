#pragma once

#include <optional>

#include "core/arguments.hpp"
#include "core/sequence.hpp"

namespace cv::oclfilters {

/// What Ridges makes of a pixel. opencl/canny has the same numbers.
enum Mark : uchar { NO_EDGE = 0, WEAK_EDGE = 1, STRONG_EDGE = 255 };

struct CannySettings {
    double threshold1;
    double threshold2;
    bool isEuclidean;
    std::optional<int> aperture;  ///< This is empty if the sources are the two derivatives.
};

/// Marks the pixels whose gradient is steeper than on either side, with imgproc's integer
/// arithmetic.
class Ridges final : public Operation {
public:
    /// The layout must match the one in opencl/canny/ridges.cl.
    struct Limits {
        int low;
        int high;
    };

    Ridges(Size size, int channels, const CannySettings& settings);

    [[nodiscard]] int outputType() const override { return CV_8U; }
    [[nodiscard]] Rect needs(int source, Rect area) const override;
    [[nodiscard]] Leases scratch(Size target) const override;

    void compute(const Sources<Mat>& sources, const Target<Mat>& target) const override;
    void compute(const Sources<device::Image>& sources,
                 const Target<device::Image>& target) const override;

private:
    template <class Image>
    void computeSteps(const Sources<Image>& sources, const Target<Image>& target) const;

    /// The derivatives cover the target and one pixel around it. On a device, both may instead be
    /// the gray image, which the kernel then differentiates itself.
    void mark(const Source<Mat>& dx, const Source<Mat>& dy, const Target<Mat>& target) const;
    void mark(const Source<device::Image>& dx, const Source<device::Image>& dy,
              const Target<device::Image>& target) const;

    Rect image_;
    int channels_;
    bool isEuclidean_;
    bool fitsOneKernel_;
    Limits limits_{};
    std::vector<std::shared_ptr<const Operation>> derivatives_;
};

/// Keeps the strong edges, and the weak ones that are connected to them.
class Hysteresis final : public Operation {
public:
    explicit Hysteresis(Size size) : size_(size) {}

    [[nodiscard]] int outputType() const override { return CV_8U; }
    [[nodiscard]] Rect needs(int /*source*/, Rect /*area*/) const override { return EVERYTHING; }
    [[nodiscard]] Access access(int /*source*/) const override { return Access::WHOLE; }
    [[nodiscard]] Leases scratch(Size /*target*/) const override {
        return Leases::of(size_, CV_32S);
    }

    void compute(const Sources<Mat>& sources, const Target<Mat>& target) const override;
    void compute(const Sources<device::Image>& sources,
                 const Target<device::Image>& target) const override;

private:
    Size size_;
};

void checkAperture(const Arguments& arguments, int aperture);

Sequence cannyPasses(Size size, int channels, const CannySettings& settings);

}  // namespace cv::oclfilters
