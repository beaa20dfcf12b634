#ifndef OPENCV_OCLFILTERS_RUNTIME_HPP
#define OPENCV_OCLFILTERS_RUNTIME_HPP

#include <vector>

#include <opencv2/core.hpp>

namespace cv {
namespace oclfilters {

//! @addtogroup oclfilters
//! @{

enum Backend { BACKEND_CPU, BACKEND_OPENCL };

/** @brief Where a call ran. */
struct CV_EXPORTS_W_SIMPLE RunInfo {
    CV_PROP int backend;    //!< One of the values of Backend.
    CV_PROP String device;  //!< The OpenCL device's name, or "CPU".
    CV_PROP String reason;  //!< Why the device did not run the call. Empty if it did.
};

/** @brief Describes this thread's last filter call. */
CV_EXPORTS_W RunInfo lastRun();

/** @brief Chooses what happens when the device cannot build, allocate or enqueue a call's work.

By default the CPU does the call and one warning names the cause. In strict mode the call throws.
The setting is process-wide, and OPENCV_OCLFILTERS_STRICT=1 turns it on from the start.
*/
CV_EXPORTS_W void setStrict(bool strict);

/** @brief Waits for the device work that this thread has queued, and throws if any of it failed. */
CV_EXPORTS_W void finish();

/** @brief Frees the scratch buffers, pinned blocks and formulas' programs that are kept for reuse.

It also lets go of the OpenCL contexts that this thread used before its last one.
*/
CV_EXPORTS_W void releaseScratch();

/** @brief An allocator of Mats in pinned memory, which move to and from the device at bus speed.

Set it as a Mat's `allocator` before `create`. Freed blocks are pooled until releaseScratch. With
no OpenCL device the memory is ordinary.
*/
CV_EXPORTS MatAllocator* pinnedAllocator();

/** @brief Names the instruction sets that the CPU can filter with, such as "AVX2", best first. */
CV_EXPORTS std::vector<String> listSimdTargets();

/** @brief Makes the process use an instruction set from listSimdTargets in place of the best one.
They all give the same bytes, so this is for tests and benchmarks. No filter may be running.
*/
CV_EXPORTS void setSimdTarget(const String& name);

//! @}

}  // namespace oclfilters
}  // namespace cv

#endif
