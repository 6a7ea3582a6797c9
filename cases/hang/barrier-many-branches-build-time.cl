/*+++
title = "A kernel with 32 two-way branches before a barrier builds promptly"
about = """
A short valid kernel must build and run; the number of paths through it is no reason to take \
minutes, though no clause bounds the time of a build."""
spec = "OpenCL API: Building Program Executables; OpenCL C: Synchronization Functions"
tags = ["barrier", "build-time", "weakness"]
refs = ["https://github.com/pocl/pocl/issues/205"]
requires.opencl = "1.1"

[[launch]]
kernel = "k"
global = [4]
local = [4]
args = [
  { buffer = "int", data = [2], len = 32 },
  { buffer = "int", len = 4, expect = [560, 560, 64, 64] },
  { buffer = "int", data = [0] },
]
+++*/
#define STEP(n) if (in[n] > me) out[me] += n; else atomic_inc(misses);
#define FOUR(n) STEP(n) STEP(n + 1) STEP(n + 2) STEP(n + 3)
#define SIXTEEN(n) FOUR(n) FOUR(n + 4) FOUR(n + 8) FOUR(n + 12)
kernel void k(global const int *in, global int *out, global int *misses) {
    int me = get_local_id(0);
    SIXTEEN(0) SIXTEEN(16)
    barrier(CLK_GLOBAL_MEM_FENCE);
    out[me] += *misses;
}
