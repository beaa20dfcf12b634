#ifndef OPENCV_OCLFILTERS_EXPR_HPP
#define OPENCV_OCLFILTERS_EXPR_HPP

#include <map>
#include <memory>
#include <type_traits>
#include <vector>

#include <opencv2/core.hpp>

#include "opencv2/oclfilters/colour.hpp"
#include "opencv2/oclfilters/gray.hpp"
#include "opencv2/oclfilters/resize.hpp"

namespace cv {
namespace oclfilters {

//! @addtogroup oclfilters
//! @{

struct ExprNode;

/** @brief A formula for an image, to be run by a Pipeline. It is immutable, and cheap to copy.

Values are 32-bit floats in the image's own units, such as 0 to 255. Arithmetic works on each
channel, and one channel combines with any number of them. Each value has a size, and the operands
of arithmetic must have the same size. A value that reads no image, such as a number, fits any size.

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

    /** @brief A number that Pipeline::set can change. */
    static Expr param(const String& name, double value);

    /** @brief Reads text, in the syntax of Pipeline::parse, as a part of a larger formula.

    @param text Its `param`s are fixed at their values, so that two texts cannot clash over a name.
    @param names Values that the text may use. They can replace `in` and the other inputs.
    */
    static Expr parse(const String& text, const std::map<String, Expr>& names = {});

    /** @brief Works like parse, but the text may have several results, and its `param`s stay
    parameters.
    */
    static std::vector<Expr> parseAll(const String& text, const std::map<String, Expr>& names = {});

    /** @brief The pixel's coordinates. In a region they count from the parent's corner, unless the
    border has BORDER_ISOLATED.
    */
    static Expr col();
    static Expr row();

    /** @brief This value dx pixels to the right and dy below. Past the image's edge, the border
    rule applies to this value, not to its inputs. */
    [[nodiscard]] Expr at(int dx, int dy) const;

    /** @brief This value's size, as numbers for a new size or for arithmetic. */
    [[nodiscard]] Expr width() const;
    [[nodiscard]] Expr height() const;

    /** @brief One channel of this value. */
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
/** @brief The remainder, which has the sign of b. */
CV_EXPORTS Expr operator%(const Expr& a, const Expr& b);
CV_EXPORTS Expr sqrt(const Expr& x);
CV_EXPORTS Expr abs(const Expr& x);
CV_EXPORTS Expr floor(const Expr& x);
CV_EXPORTS Expr ceil(const Expr& x);
/** @brief Rounds to the nearest whole number, with ties to even. */
CV_EXPORTS Expr round(const Expr& x);
//! @}

//! @name Functions with a relative error within 1e-5, and the special cases of C's functions
//! @{
CV_EXPORTS Expr exp(const Expr& x);
CV_EXPORTS Expr log(const Expr& x);
CV_EXPORTS Expr pow(const Expr& base, const Expr& exponent);
//! @}

//! @name Trigonometry in radians, accurate to 1e-6 for angles up to 1e5
//! @{
CV_EXPORTS Expr sin(const Expr& x);
CV_EXPORTS Expr cos(const Expr& x);
CV_EXPORTS Expr atan2(const Expr& y, const Expr& x);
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
/** @brief Any value but 0 counts as true. */
CV_EXPORTS Expr operator&&(const Expr& a, const Expr& b);
CV_EXPORTS Expr operator||(const Expr& a, const Expr& b);
CV_EXPORTS Expr operator!(const Expr& x);
//! @}

/** @brief `otherwise` where the condition is 0, and `then` elsewhere. */
CV_EXPORTS Expr select(const Expr& condition, const Expr& then, const Expr& otherwise);

/** @brief As std::min and std::max: `a` if the two are equal, or if either is NaN. */
CV_EXPORTS Expr min(const Expr& a, const Expr& b);
CV_EXPORTS Expr max(const Expr& a, const Expr& b);
CV_EXPORTS Expr clamp(const Expr& x, const Expr& low, const Expr& high);

template <class... Rest>
Expr min(const Expr& a, const Expr& b, const Expr& c, const Rest&... rest) {
    return min(min(a, b), c, Expr(rest)...);
}

template <class... Rest>
Expr max(const Expr& a, const Expr& b, const Expr& c, const Rest&... rest) {
    return max(max(a, b), c, Expr(rest)...);
}

/** @brief `a + t * (b - a)`. */
CV_EXPORTS Expr mix(const Expr& a, const Expr& b, const Expr& t);

/** @brief Rounds and saturates as storing into an image of that depth does.

A filter in a formula gives floats. Round them to the depth of the filter's input to get the same
bytes as the library's function for that filter. On an 8-bit image, `u8(gaussian(in, 2))` equals
GaussianBlur.
*/
CV_EXPORTS Expr u8(const Expr& x);
CV_EXPORTS Expr u16(const Expr& x);
CV_EXPORTS Expr s16(const Expr& x);
CV_EXPORTS Expr f16(const Expr& x);
CV_EXPORTS Expr f32(const Expr& x);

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
/** @brief As GaussianBlur with Size(). A sigma of 0 does not blur. */
CV_EXPORTS Expr gaussian(const Expr& x, double sigmaX, double sigmaY = 0);
CV_EXPORTS Expr sharpen(const Expr& x, double amount = 1);
/** @brief As filter2D: the kernel lies on the image as it is written, and is not flipped. */
CV_EXPORTS Expr convolve(const Expr& x, InputArray kernel);
CV_EXPORTS Expr convolve(const Expr& x,
                         std::initializer_list<std::initializer_list<double>> kernelRows);
/** @brief As sepFilter2D. */
CV_EXPORTS Expr sepConvolve(const Expr& x, InputArray kernelX, InputArray kernelY);
/** @brief blur averages a window, and boxSum sums it, as boxFilter does without normalising. A
height of 0 means the width.
*/
CV_EXPORTS Expr blur(const Expr& x, int width, int height = 0);
CV_EXPORTS Expr boxSum(const Expr& x, int width, int height = 0);
CV_EXPORTS Expr sobel(const Expr& x, int dx, int dy, int ksize = 3);
CV_EXPORTS Expr scharr(const Expr& x, int dx, int dy);
CV_EXPORTS Expr laplacian(const Expr& x, int ksize = 1);
CV_EXPORTS Expr unsharp(const Expr& x, double sigma, double amount = 1, double threshold = 0);
CV_EXPORTS Expr median(const Expr& x, int ksize);
/** @brief The element is centred. Pixels beyond a constant border never affect the result. */
CV_EXPORTS Expr erode(const Expr& x, InputArray element, int iterations = 1);
CV_EXPORTS Expr dilate(const Expr& x, InputArray element, int iterations = 1);
/** @brief As morphologyEx. MORPH_HITMISS is for images of 0 and 255. */
CV_EXPORTS Expr morphology(const Expr& x, int op, InputArray element, int iterations = 1);
CV_EXPORTS Expr bilateral(const Expr& x, int d, double sigmaColor, double sigmaSpace);
/** @brief As guidedFilter, with the border of Pipeline::apply. */
CV_EXPORTS Expr guided(const Expr& guide, const Expr& x, int radius, const Expr& eps);
//! @}

namespace detail {
CV_EXPORTS Expr morphologyOfSquare(const Expr& x, int op, const Expr& side, int iterations);
template <class Side>
using IfNumber = std::enable_if_t<std::is_convertible_v<Side, Expr>>;
}  // namespace detail

/** @name Filters whose sigma or window is a parameter
A sigma or a window is any formula of numbers, parameters, width() and height(), and a window is
then rounded. A bad value is refused when the pipeline runs. Through Expr::parse, every other number
that a filter takes may be such a formula too.
@{ */
CV_EXPORTS Expr gaussian(const Expr& x, const Expr& sigmaX, const Expr& sigmaY = 0);
CV_EXPORTS Expr sharpen(const Expr& x, const Expr& amount);
CV_EXPORTS Expr blur(const Expr& x, const Expr& width, const Expr& height = 0);
CV_EXPORTS Expr boxSum(const Expr& x, const Expr& width, const Expr& height = 0);
CV_EXPORTS Expr unsharp(const Expr& x, const Expr& sigma, const Expr& amount = 1,
                        const Expr& threshold = 0);
CV_EXPORTS Expr median(const Expr& x, const Expr& ksize);
CV_EXPORTS Expr bilateral(const Expr& x, const Expr& d, const Expr& sigmaColor,
                          const Expr& sigmaSpace);
CV_EXPORTS Expr guided(const Expr& guide, const Expr& x, const Expr& radius, const Expr& eps);

/** @brief The element is a square, whose side is a number or a formula. */
template <class Side, class = detail::IfNumber<Side>>
Expr morphology(const Expr& x, int op, const Side& side, int iterations = 1) {
    return detail::morphologyOfSquare(x, op, side, iterations);
}
template <class Side, class = detail::IfNumber<Side>>
Expr erode(const Expr& x, const Side& side, int iterations = 1) {
    return detail::morphologyOfSquare(x, MORPH_ERODE, side, iterations);
}
template <class Side, class = detail::IfNumber<Side>>
Expr dilate(const Expr& x, const Side& side, int iterations = 1) {
    return detail::morphologyOfSquare(x, MORPH_DILATE, side, iterations);
}
//! @}

/** @name Changes of size
A size, an offset or a factor is any formula of numbers, parameters, width() and height(). It is
worked out in double, and a size is then rounded. These ignore the border of Pipeline::apply.
@{ */
/** @brief As the function resize. */
CV_EXPORTS Expr resize(const Expr& x, const Expr& width, const Expr& height,
                       int method = INTER_LINEAR);
/** @brief Resizes to `factor` times the size. */
CV_EXPORTS Expr scale(const Expr& x, const Expr& factor, int method = INTER_LINEAR);
/** @brief Deleted, because a second factor would be taken for a method. To scale the two axes by
different factors, use resize.
*/
Expr scale(const Expr& x, const Expr& factor, double) = delete;
/** @brief Resizes to the size of `like`, without computing the pixels of `like`. */
CV_EXPORTS Expr resizeLike(const Expr& x, const Expr& like, int method = INTER_LINEAR);
CV_EXPORTS Expr pyrDown(const Expr& x);
/** @brief As the function pyrUp, to the size of `like`. */
CV_EXPORTS Expr pyrUp(const Expr& x, const Expr& like);
/** @brief The rectangle must lie inside `x`. */
CV_EXPORTS Expr crop(const Expr& x, const Expr& left, const Expr& top, const Expr& width,
                     const Expr& height);
/** @brief Adds this many pixels of `value` on each side. */
CV_EXPORTS Expr pad(const Expr& x, const Expr& left, const Expr& top, const Expr& right,
                    const Expr& bottom, double value = 0);
//! @}

/** @name Warps
A matrix lists its entries row by row, and each is a formula of numbers, parameters, width() and
height(). `method` may include WARP_INVERSE_MAP. Pixels beyond a constant border are 0.
@{ */
CV_EXPORTS Expr warpAffine(const Expr& x, const std::vector<Expr>& matrix, const Expr& width,
                           const Expr& height, int method = INTER_LINEAR,
                           int border = BORDER_CONSTANT);
CV_EXPORTS Expr warpPerspective(const Expr& x, const std::vector<Expr>& matrix, const Expr& width,
                                const Expr& height, int method = INTER_LINEAR,
                                int border = BORDER_CONSTANT);
/** @brief Warps x so that four of its points land on the corner pixels of an image of this size.

@param corners The x and y of the top left, the top right, the bottom right and the bottom left.
*/
CV_EXPORTS Expr straighten(const Expr& x, const std::vector<Expr>& corners, const Expr& width,
                           const Expr& height, int method = INTER_LINEAR,
                           int border = BORDER_CONSTANT);
/** @brief The value of x at column u and row v, as remap gives. It has the size of u and v. */
CV_EXPORTS Expr sample(const Expr& x, const Expr& u, const Expr& v, int method = INTER_LINEAR,
                       int border = BORDER_CONSTANT);

/** @brief Turns a matrix of numbers, or a list of points, into the list that the warps take. */
CV_EXPORTS std::vector<Expr> entriesOf(InputArray matrix);
//! @}

//! @name Colour
//! @{
/** @brief As the function cvtColor, for the codes that run on both backends.

It takes its units from the depth of x, and gives that depth: 0 to 255 for 8U, and 0 to 1 for
floats.
*/
CV_EXPORTS Expr cvtColor(const Expr& x, int code);
/** @brief 8-bit BGR from the two planes of an NV12 frame, as cvtColorTwoPlane gives. */
CV_EXPORTS Expr fromYuv(const Expr& y, const Expr& uv, int standard = YUV_BT601);
/** @brief The sRGB curves, on which white is 1. Their formulas also apply outside 0 to 1. */
CV_EXPORTS Expr toLinear(const Expr& x);
CV_EXPORTS Expr toSrgb(const Expr& x);
/** @brief The table's entry nearest to x, counting from 0. NaN takes the first entry.

@param table One row or one column. Its channels combine with those of x as in arithmetic.
*/
CV_EXPORTS Expr lut(const Expr& x, const Expr& table);
CV_EXPORTS Expr lut(const Expr& x, InputArray table);
//! @}

/** @name Statistics
A statistic measures the whole image, and gives one number for each channel. It combines with a
value of any size. NaN is skipped.
@{ */
CV_EXPORTS Expr minOf(const Expr& x);
CV_EXPORTS Expr maxOf(const Expr& x);
CV_EXPORTS Expr meanOf(const Expr& x);
/** @brief The standard deviation, as cv::meanStdDev gives. */
CV_EXPORTS Expr stdOf(const Expr& x);
/** @brief The sample of rank floor(p / 100 * (n - 1)) among n samples. `p` is a formula of numbers,
parameters, width() and height().
*/
CV_EXPORTS Expr percentile(const Expr& x, const Expr& p);
/** @brief The thresholds that THRESH_OTSU picks for 8U or 16U, and THRESH_TRIANGLE for 8U. */
CV_EXPORTS Expr otsu(const Expr& x);
CV_EXPORTS Expr triangle(const Expr& x);
//! @}

//! @name Tone, thresholds and edges, with the results of the library's functions
//! @{
/** @brief `type` is one from THRESH_BINARY to THRESH_TOZERO_INV. */
CV_EXPORTS Expr threshold(const Expr& x, const Expr& thresh, const Expr& maxval = 255,
                          int type = THRESH_BINARY);
/** @brief It uses the border of Pipeline::apply, whereas the function adaptiveThreshold always uses
BORDER_REPLICATE.
*/
CV_EXPORTS Expr adaptiveThreshold(const Expr& x, const Expr& maxValue, int adaptiveMethod,
                                  int thresholdType, int blockSize, const Expr& C);
/** @brief As equalizeHist. */
CV_EXPORTS Expr equalize(const Expr& x);
/** @brief The grid has `across` by `down` cells. If `down` is 0, it is the same as `across`. */
CV_EXPORTS Expr clahe(const Expr& x, const Expr& clipLimit = 40, int across = 8, int down = 0);
/** @brief It needs all of x at once, so on tiles or a stream the budget must hold the whole image.
 */
CV_EXPORTS Expr canny(const Expr& x, const Expr& threshold1, const Expr& threshold2,
                      int apertureSize = 3, bool L2gradient = false);
//! @}

//! @}

}  // namespace oclfilters
}  // namespace cv

#endif
