#ifndef OPENCV_OCLFILTERS_ERROR_HPP
#define OPENCV_OCLFILTERS_ERROR_HPP

#include <opencv2/core.hpp>

namespace cv {
namespace oclfilters {

//! @addtogroup oclfilters
//! @{

/** @brief What a call throws for an argument that it does not accept. The output is untouched.

Its `code` is Error::StsBadArg. Tell such errors apart by `problem`, since messages may be reworded.
*/
class CV_EXPORTS ArgumentError : public Exception {
public:
    enum Problem {
        BAD_VALUE,
        BAD_TEXT,         //!< A mistake in a formula. The message gives its line and column.
        BUDGET_TOO_SMALL  //!< The message gives the TileOptions::budget that would do.
    };

    ArgumentError(const Exception& error, Problem kind);

    Problem problem;
};

//! @}

}  // namespace oclfilters
}  // namespace cv

#endif
