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
    std::vector<String> arguments;  //!< Each is a name, and any default after " = ".
    String help;                    //!< One line.
    String example;                 //!< A call of it, such as "gaussian(in, 2.5)".
};

/** @brief Lists them all, group by group, for an application's own help. */
CV_EXPORTS std::vector<OperationInfo> listOperations();

/** @brief A number, a formula, a matrix of numbers, or the rows of a matrix of formulas. */
using OperationArgument = std::variant<double, Expr, Mat, std::vector<std::vector<Expr>>>;

/** @brief Calls one of them by name, as text would. Bindings and node editors need no list of their
own.

Those that give an element for morphology are refused. Pass cv::getStructuringElement's instead.
*/
CV_EXPORTS Expr callOperation(const String& name, const std::vector<OperationArgument>& arguments);

//! @}

}  // namespace oclfilters
}  // namespace cv

#endif
