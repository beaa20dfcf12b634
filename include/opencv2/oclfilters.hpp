#ifndef OPENCV_OCLFILTERS_HPP
#define OPENCV_OCLFILTERS_HPP

/** @defgroup oclfilters Image filters that give the same bytes on every device

A UMat output runs on the OpenCL device, and any other output on the CPU. These rules hold for
every filter:

- The output bytes depend on the pixels and the arguments alone. Only NaN payloads, and denormals
  on a device that flushes them, may differ between backends.
- Depths are 8U, 16U, 16S, 32F and 64F. 64F, and more than four channels, run on the CPU.
- Integer outputs are rounded once, ties to even, and saturated. NaN becomes 0.
- Borders are CONSTANT (zero), REPLICATE, REFLECT, REFLECT_101 and WRAP. A region of a larger image
  reads its parent's pixels, unless the border has BORDER_ISOLATED.
- Input and output may overlap in any way.
- A bad argument throws ArgumentError, a cv::Exception, before the output is touched.
*/

#include "opencv2/oclfilters/bilateral.hpp"
#include "opencv2/oclfilters/colour.hpp"
#include "opencv2/oclfilters/edges.hpp"
#include "opencv2/oclfilters/error.hpp"
#include "opencv2/oclfilters/gray.hpp"
#include "opencv2/oclfilters/linear.hpp"
#include "opencv2/oclfilters/operations.hpp"
#include "opencv2/oclfilters/pipeline.hpp"
#include "opencv2/oclfilters/rank.hpp"
#include "opencv2/oclfilters/resize.hpp"
#include "opencv2/oclfilters/runtime.hpp"
#include "opencv2/oclfilters/tiles.hpp"
#include "opencv2/oclfilters/tone.hpp"
#include "opencv2/oclfilters/warp.hpp"

#endif
