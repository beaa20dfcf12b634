// The arguments of a joint: see src/ocl/joint.hpp. The code that uses them is appended to the
// program, from pipeline/before.cl and pipeline/after.cl.

#ifndef JOINT_CL
#define JOINT_CL

#include "common/plain.cl"

typedef WEIGHTS(8) JointParameters;

typedef struct {
    Plain images[4];
    __global const float* constants;
    int2 origin;  // Where the output starts in the whole image.
    JointParameters parameters;
} Joint;

#define JOINT_PARAMETERS                                                                       \
    PLAIN_PARAMETERS(joint0), PLAIN_PARAMETERS(joint1), PLAIN_PARAMETERS(joint2),               \
        PLAIN_PARAMETERS(joint3), __global const float* jointConstants, int2 jointOrigin,       \
        JointParameters jointParameters
#define JOINT \
    (Joint){{PLAIN(joint0), PLAIN(joint1), PLAIN(joint2), PLAIN(joint3)}, jointConstants, jointOrigin, jointParameters}

#endif
