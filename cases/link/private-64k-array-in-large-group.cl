/*+++
title = "A 64 KiB private array is usable in a group of 256, or is refused with an error"
about = """
Private arrays keep their contents across a barrier. The group needs 16 MiB in all: a device \
short of memory may return an error, and should not bring the process down. A CPU driver keeps \
the arrays on a thread's stack, so there the verdict follows `ulimit -s`, which each run records."""
spec = "OpenCL C: __private; OpenCL API: Executing Kernels"
tags = ["private-memory", "resource-limit", "locks-machine", "weakness"]
refs = ["https://github.com/pocl/pocl/issues/1525", "https://github.com/pocl/pocl/issues/1213"]

[expect]
optional = true
errors = [
  "CL_OUT_OF_RESOURCES",
  "CL_OUT_OF_HOST_MEMORY",
  "CL_MEM_OBJECT_ALLOCATION_FAILURE",
  "CL_INVALID_WORK_GROUP_SIZE",
  "CL_BUILD_PROGRAM_FAILURE",
]

[[launch]]
kernel = "k"
global = [256]
local = [256]
args = [
  { buffer = "int", len = 8, expect = [0, 1025, 2050, 3075, 4100, 5125, 6150, 7175] },
  { value = "int", data = [1024] },
]
+++*/
kernel void k(global int *out, int stride) {
    int big[16384], me = get_local_id(0);
    for (int i = 0; i < 16384; i += stride) big[i] = i + me;
    barrier(CLK_LOCAL_MEM_FENCE);
    if (me < 8) out[me] = big[me * stride];
}
