/*+++
title = "A 16 KiB private array in each of 256 work-items survives a barrier"
about = """
Private arrays keep their contents across a barrier. A device short of memory may return an \
error, and should not bring the process down. On a CPU driver the verdict follows `ulimit -s`."""
spec = "OpenCL C: __private; OpenCL API: Executing Kernels"
tags = ["private-memory", "resource-limit", "weakness"]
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
  { buffer = "int", len = 8, expect = [0, 65, 130, 195, 260, 325, 390, 455] },
  { value = "int", data = [64] },
]
+++*/
kernel void k(global int *out, int stride) {
    int big[4096], me = get_local_id(0);
    for (int i = 0; i < 4096; i += stride) big[i] = i + me;
    barrier(CLK_LOCAL_MEM_FENCE);
    if (me < 8) out[me] = big[me * stride];
}
