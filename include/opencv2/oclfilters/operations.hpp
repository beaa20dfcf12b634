#ifndef OPENCV_OCLFILTERS_OPERATIONS_HPP
#define OPENCV_OCLFILTERS_OPERATIONS_HPP

#include <variant>
#include <vector>

#include <opencv2/core.hpp>

#include "opencv2/oclfilters/expr.hpp"

namespace cv {
namespace oclfilters {

//! @addtogroup oclfilters
//! @{

/** @brief A function that the text of a formula may call. */
struct CV_EXPORTS OperationInfo {
    String group;  //!< Such as "Filters".
    String name;
    std::vector<String> arguments;  //!< Each is a name, then " = " and any default.
    String help;                    //!< A description of one line.
    String example;                 //!< A call of it, such as "gaussian(in, 2.5)".
};

/** @brief Lists every operation, group by group, for an application's own help. */
CV_EXPORTS std::vector<OperationInfo> listOperations();

/** @brief A number, a formula, a matrix of numbers, or the rows of a matrix of formulas. */
using OperationArgument = std::variant<double, Expr, Mat, std::vector<std::vector<Expr>>>;

/** @brief Calls an operation by name, as the text of a formula would. So bindings and node editors
need no list of their own.

Operations that give an element for morphology are refused. Make the element with
cv::getStructuringElement instead.
*/
CV_EXPORTS Expr callOperation(const String& name, const std::vector<OperationArgument>& arguments);

//! @}

}  // namespace oclfilters
}  // namespace cv

#endif
