#ifndef OPENCV_OCLFILTERS_OPERATIONS_HPP
#define OPENCV_OCLFILTERS_OPERATIONS_HPP

#include <vector>

#include <opencv2/core.hpp>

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

//! @}

}  // namespace oclfilters
}  // namespace cv

#endif
