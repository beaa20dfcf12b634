#pragma once

#include <string>
#include <vector>

#include <opencv2/core.hpp>

#include "core/input.hpp"
#include "opencv2/oclfilters/error.hpp"

namespace cv::oclfilters {

/// Checks the arguments of one public function. A refusal is an ArgumentError that names the
/// function, the value received and what is accepted.
class Arguments {
public:
    /// Limits that keep sample indices, and coordinates beyond the border, inside an int.
    static constexpr int MAX_IMAGE_SIDE = 1 << 28;
    static constexpr int MAX_KERNEL_SIDE = 32767;
    /// The limit for an image that a call makes. Anything larger is a mistake, and is refused
    /// before an allocation can fail.
    static constexpr double MAX_NEW_PIXELS = 0x1p40;

    explicit Arguments(const char* function) : function_(function) {}

    [[nodiscard]] const char* function() const { return function_; }

    [[noreturn]] void refuse(const std::string& problem,
                             ArgumentError::Problem kind = ArgumentError::BAD_VALUE) const;

    [[nodiscard]] Input image(const char* name, InputArray array) const;

    /// Works like `image`, for a function that checks the depth itself or accepts every depth.
    [[nodiscard]] Input imageOfAnyDepth(const char* name, InputArray array) const;
    void checkDepth(const char* name, const Input& input) const;

    /// Accepts one image, or a list of at least one. Their depths are not checked.
    [[nodiscard]] std::vector<Input> images(const char* name, InputArrayOfArrays arrays) const;

    /// Accepts a matrix of one channel, and returns it without converting it.
    [[nodiscard]] Mat matrix(const char* name, InputArray array) const;

    /// Returns the weights as a continuous 64F matrix.
    [[nodiscard]] Mat_<double> kernel(const char* name, InputArray array) const;

    /// Accepts one row or one column, and returns its weights.
    [[nodiscard]] std::vector<double> line(const char* name, InputArray array) const;

    /// Unless the type is accepted, refuses it with the list of those that are.
    void checkType(const char* name, int type, bool isAccepted, const char* accepted) const;

    /// Refuses an image whose size differs from another's. The message names both images.
    void checkSameSize(const char* name, Size size, const char* otherName, Size other) const;

    void checkWindow(const char* name, Size window) const;

    /// The anchor with a negative coordinate replaced by the window's centre.
    [[nodiscard]] Point anchor(Point anchor, Size window) const;

    /// The depth with a negative value replaced by the input's.
    [[nodiscard]] int outputDepth(int ddepth, const Input& input) const {
        return outputDepth(ddepth, input.depth());
    }
    [[nodiscard]] int outputDepth(int ddepth, int inputDepth) const;

    void checkSize(const char* name, Size size, int channels) const;

    /// Checks the size of an image that is to be made, and rounds it to whole pixels with ties to
    /// even.
    [[nodiscard]] Size newSize(const char* name, Size2d size, int channels) const;

    /// Checks a factor by which a size changes.
    [[nodiscard]] double scale(const char* name, double factor) const;

    /// Checks that the value which is added to each sum is finite. It turns -0 into 0, so that no
    /// output is -0.
    [[nodiscard]] double delta(double delta) const;

    void checkBorder(int borderType) const;
    /// Checks a number that may be infinite, such as a limit.
    void checkNotNan(const char* name, double value) const;
    void checkFinite(const char* name, double value) const;

    /// Checks a number that multiplies weights. The products must stay finite as floats.
    void checkFactor(const char* name, double value) const;

private:
    void checkShape(const char* name, const Input& input) const;

    const char* function_;
};

}  // namespace cv::oclfilters
