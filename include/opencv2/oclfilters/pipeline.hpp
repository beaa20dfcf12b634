#ifndef OPENCV_OCLFILTERS_PIPELINE_HPP
#define OPENCV_OCLFILTERS_PIPELINE_HPP

#include <memory>
#include <vector>

#include <opencv2/core.hpp>

#include "opencv2/oclfilters/expr.hpp"

namespace cv {
namespace oclfilters {

//! @addtogroup oclfilters
//! @{

/** @brief A filter made from a formula. It keeps the rules of every other filter, but refuses 64F.

It is cheap to copy, and its const functions may be called from several threads at once.
*/
class CV_EXPORTS_W_SIMPLE Pipeline {
public:
    /** @brief The formula `in`, which copies its input. */
    CV_WRAP Pipeline();

    explicit Pipeline(const Expr& output);

    /** @brief Makes a pipeline with several results, which share their common work. Each has its
    own size, and is 32F unless it is an input or a rounding such as u8().
    */
    explicit Pipeline(const std::vector<Expr>& results);

    /** @brief Reads a formula from text, such as `param k = 2; in + k * (in - gaussian(in, 3))`.

    The last line may list several results between commas. A mistake throws an ArgumentError with
    its line and column.
    */
    CV_WRAP static Pipeline parse(const String& text);

    /** @brief Changes a parameter of this copy.

    No new program is built, unless the parameter sets a sigma, a window or an option of a filter.
    That filter may then need another of its few programs.
    */
    CV_WRAP void set(const String& parameter, double value);
    CV_WRAP double get(const String& parameter) const;

    /** @brief The names of the parameters, in the order in which they were declared. */
    CV_WRAP std::vector<String> parameters() const;

    /** @brief Builds the OpenCL programs for such inputs and the present parameters, so that apply
    does not wait for the compiler. It runs the pipeline once on blank images, and may be called on
    any thread. */
    CV_WRAP void prepare(Size size, int type, int ddepth = -1,
                         int borderType = BORDER_DEFAULT) const;
    CV_WRAP void prepare(const std::vector<Size>& sizes, const std::vector<int>& types,
                         int ddepth = -1, int borderType = BORDER_DEFAULT) const;

#ifdef OPENCV_BINDING_PARSER
    // Without this, bindings would take the rows of one array for a vector of images.
    CV_WRAP void apply(InputArray src, OutputArray dst, int ddepth = -1,
                       int borderType = BORDER_DEFAULT) const;
    // Bindings need a separate declaration to know that the function returns a list.
    CV_WRAP_AS(applyAll)
    void apply(InputArrayOfArrays src, OutputArrayOfArrays dst, int ddepth = -1,
               int borderType = BORDER_DEFAULT) const;
#endif

    /** @brief Computes the formula, and rounds and saturates each result once.

    @param src One image, or a vector of images: `in`, `in1` and so on. Regions are treated as whole
    images if their sizes differ, or if the formula changes a size, warps or takes a statistic.
    @param dst One image, or a vector that gets an image for each result. Those that already have
    the right size and type are filled where they lie.
    @param ddepth The depth of every result, which may be CV_16F. With -1, several results each keep
    their own depth. A single result takes the depth of the first input, unless its formula ends in
    s16, f16 or f32.
    @param borderType Applies to every operation except those that change size.
    */
    CV_WRAP void apply(InputArrayOfArrays src, OutputArray dst, int ddepth = -1,
                       int borderType = BORDER_DEFAULT) const;

    /** @brief How many images the formula reads, counting any that it skips, and how many it gives.
     */
    CV_WRAP int inputCount() const;
    CV_WRAP int resultCount() const;

    /** @brief The size that apply gives, when the inputs have this size, or these sizes. */
    CV_WRAP Size outputSize(Size input, int result = 0) const;
    CV_WRAP Size outputSize(const std::vector<Size>& inputs, int result = 0) const;

    /** @brief The type that apply gives, when the inputs have this type, or these types. */
    CV_WRAP int outputType(int type, int ddepth = -1) const;
    CV_WRAP int outputType(const std::vector<int>& types, int ddepth = -1) const;
    CV_WRAP int outputType(int type, int ddepth, int result) const;
    CV_WRAP int outputType(const std::vector<int>& types, int ddepth, int result) const;
    /** @brief Use this form if a sigma or a window depends on an input's size. The forms above
    assume that the size is 1920x1080.
     */
    CV_WRAP int outputType(const std::vector<int>& types, const std::vector<Size>& sizes,
                           int ddepth = -1, int result = 0) const;

    /** @brief How far an output pixel reads along each axis. If the formula changes size, warps, or
    takes a statistic or a table from an image, the reach is larger than any image.
    */
    CV_WRAP Size reach(int type) const;
    CV_WRAP Size reach(const std::vector<int>& types) const;

    /** @brief The step between the places where an image can be cut without changing the result.

    A tile that is cut out at a multiple of the alignment, with reach() more pixels on each side,
    gives the same bytes as the whole image. No cut is safe along an axis whose coordinate the
    formula reads, or if the formula changes or reads a size. The alignment is then larger than any
    image.
    */
    CV_WRAP Size alignment(int type) const;
    CV_WRAP Size alignment(const std::vector<int>& types) const;

    /** @brief The passes, their reach and the generated OpenCL source, for people to read. */
    CV_WRAP String describe(int type) const;
    CV_WRAP String describe(const std::vector<int>& types) const;
    /** @brief Given the sizes, describe can also say which passes share a kernel in a formula that
    changes size.
    */
    CV_WRAP String describe(const std::vector<int>& types, const std::vector<Size>& sizes) const;

private:
    friend struct BoundPipeline;
    class Impl;
    explicit Pipeline(std::shared_ptr<const Impl> impl);

    std::shared_ptr<const Impl> impl_;
    std::vector<double> parameters_;
};

//! @}

}  // namespace oclfilters
}  // namespace cv

#endif
