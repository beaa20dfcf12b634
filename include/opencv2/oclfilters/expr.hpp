#ifndef OPENCV_OCLFILTERS_EXPR_HPP
#define OPENCV_OCLFILTERS_EXPR_HPP

#include <map>
#include <memory>
#include <vector>

#include <opencv2/core.hpp>

#include "opencv2/oclfilters/gray.hpp"

namespace cv {
namespace oclfilters {

//! @addtogroup oclfilters
//! @{

struct ExprNode;

/** @brief A formula for an image, to be run by a Pipeline. Immutable, and cheap to copy.

Values are 32-bit floats in the image's own units, such as 0 to 255. Arithmetic works on each
channel, and one channel combines with any number of them.

@code
const Expr in = Expr::input();
const Pipeline unsharp(in + Expr::param("amount", 1.5) * (in - gaussian(in, 3)));
@endcode
*/
class CV_EXPORTS Expr {
public:
    /** @brief The same number at every pixel. */
    Expr(double value = 0);

    /** @brief One of the images that Pipeline::apply receives. */
    static Expr input(int index = 0);

    /** @brief A number that Pipeline::set can change with no new build. */
    static Expr param(const String& name, double value);

    /** @brief Reads the text of Pipeline::parse as a part of a larger formula.

    @param text Its `param`s are fixed at their values, so that two texts cannot clash over a name.
    @param names Values that the text may use. They can replace `in` and the other inputs.
    */
    static Expr parse(const String& text, const std::map<String, Expr>& names = {});

    /** @brief The pixel's coordinates. On a region they are the parent's, unless it is isolated. */
    static Expr col();
    static Expr row();

    /** @brief This value dx pixels to the right and dy below. Past the image's edge, the border
    rule applies to this value, not to its inputs. */
    [[nodiscard]] Expr at(int dx, int dy) const;

    /** @brief One channel. */
    Expr operator[](int channel) const;

    Expr& operator+=(const Expr& other);
    Expr& operator-=(const Expr& other);
    Expr& operator*=(const Expr& other);
    Expr& operator/=(const Expr& other);

private:
    friend struct ExprNode;
    explicit Expr(std::shared_ptr<const ExprNode> node);

    std::shared_ptr<const ExprNode> node_;
};

//! @name Arithmetic, each operation correctly rounded
//! @{
CV_EXPORTS Expr operator-(const Expr& x);
CV_EXPORTS Expr operator+(const Expr& a, const Expr& b);
CV_EXPORTS Expr operator-(const Expr& a, const Expr& b);
CV_EXPORTS Expr operator*(const Expr& a, const Expr& b);
CV_EXPORTS Expr operator/(const Expr& a, const Expr& b);
CV_EXPORTS Expr sqrt(const Expr& x);
CV_EXPORTS Expr abs(const Expr& x);
CV_EXPORTS Expr floor(const Expr& x);
/** @brief Ties go to even. */
CV_EXPORTS Expr round(const Expr& x);
//! @}

//! @name Within 1e-5 relative, with the special cases of C's functions
//! @{
CV_EXPORTS Expr exp(const Expr& x);
CV_EXPORTS Expr log(const Expr& x);
CV_EXPORTS Expr pow(const Expr& base, const Expr& exponent);
//! @}

//! @name Tests, which give 0 or 1
//! @{
CV_EXPORTS Expr operator<(const Expr& a, const Expr& b);
CV_EXPORTS Expr operator<=(const Expr& a, const Expr& b);
CV_EXPORTS Expr operator>(const Expr& a, const Expr& b);
CV_EXPORTS Expr operator>=(const Expr& a, const Expr& b);
CV_EXPORTS Expr operator==(const Expr& a, const Expr& b);
CV_EXPORTS Expr operator!=(const Expr& a, const Expr& b);
CV_EXPORTS Expr isnan(const Expr& x);
//! @}

/** @brief `otherwise` where the condition is 0, and `then` elsewhere. */
CV_EXPORTS Expr select(const Expr& condition, const Expr& then, const Expr& otherwise);

/** @brief As std::min and std::max: `a` if the two are equal, or if either is NaN. */
CV_EXPORTS Expr min(const Expr& a, const Expr& b);
CV_EXPORTS Expr max(const Expr& a, const Expr& b);
CV_EXPORTS Expr clamp(const Expr& x, const Expr& low, const Expr& high);

/** @brief Rounds and saturates as storing into an 8U or 16U image does.

A filter takes its accuracy from its argument's depth. Directly under a rounding to that depth, it
gives the bytes of the function that it stands for.
*/
CV_EXPORTS Expr u8(const Expr& x);
CV_EXPORTS Expr u16(const Expr& x);

/** @brief The channels of all the parts, in order. */
CV_EXPORTS Expr merge(const std::vector<Expr>& parts);

template <class... Rest>
Expr merge(const Expr& first, const Expr& second, const Rest&... rest) {
    return merge(std::vector<Expr>{first, second, Expr(rest)...});
}

//! @name Filters
//! @{
/** @brief As toGray. */
CV_EXPORTS Expr gray(const Expr& x, int method = GRAY_BT601, int order = ORDER_BGR);
/** @brief As GaussianBlur with Size(). */
CV_EXPORTS Expr gaussian(const Expr& x, double sigmaX, double sigmaY = 0);
CV_EXPORTS Expr sharpen(const Expr& x, double amount = 1);
/** @brief As filter2D: the kernel lies on the image as it is written, and is not flipped. */
CV_EXPORTS Expr convolve(const Expr& x, InputArray kernel);
CV_EXPORTS Expr convolve(const Expr& x,
                         std::initializer_list<std::initializer_list<double>> kernelRows);
/** @brief As blur and as boxFilter without normalising. A height of 0 means the width. */
CV_EXPORTS Expr blur(const Expr& x, int width, int height = 0);
CV_EXPORTS Expr boxSum(const Expr& x, int width, int height = 0);
CV_EXPORTS Expr sobel(const Expr& x, int dx, int dy, int ksize = 3);
CV_EXPORTS Expr scharr(const Expr& x, int dx, int dy);
CV_EXPORTS Expr laplacian(const Expr& x, int ksize = 1);
CV_EXPORTS Expr unsharp(const Expr& x, double sigma, double amount = 1, double threshold = 0);
CV_EXPORTS Expr median(const Expr& x, int ksize);
/** @brief The element is centred. Beyond a constant border lies the value that never wins. */
CV_EXPORTS Expr erode(const Expr& x, InputArray element, int iterations = 1);
CV_EXPORTS Expr dilate(const Expr& x, InputArray element, int iterations = 1);
/** @brief As morphologyEx. MORPH_HITMISS is for images of 0 and 255. */
CV_EXPORTS Expr morphology(const Expr& x, int op, InputArray element, int iterations = 1);
CV_EXPORTS Expr bilateral(const Expr& x, int d, double sigmaColor, double sigmaSpace);
//! @}

//! @}

}  // namespace oclfilters
}  // namespace cv

#endif
