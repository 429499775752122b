/* The stager and a kernel as a build for the SW26010-Pro has them, with no register messages. */
#define TAIFLOW_SW26010_PRO
#define SINGLE_PRECISION 0
#define KERNEL(name) void name

#include "manycore/cpe/slave/lanes.h"
#include "manycore/cpe/slave/stager.c"
#include "tests/manycore/kernels/probe.h"
