/*+++
title = "A scan of uint4 values with a scalar carry gives the same sums twenty times"
about = """
The scan of the sort of 2010 with its mixed operation made valid: a uint widens to a uint4. The \
input is all ones, so the sums count from 1."""
spec = "OpenCL C: Synchronization Functions; OpenCL C: Usual Arithmetic Conversions"
tags = ["forum-2010", "barrier", "sort-and-scan", "vector"]

[[launch]]
kernel = "k"
global = [16]
local = [16]
args = [
  { buffer = "uint", data = [1], len = 64 },
  { buffer = "uint", len = 64, expect = { start = 1 } },
  { local = 64 },
]
repeat = 20
+++*/
kernel void k(global const uint4 *in, global uint4 *out, local uint *sums) {
    int me = get_local_id(0);
    uint4 v = in[me];
    v.y += v.x;
    v.z += v.y;
    v.w += v.z;
    sums[me] = v.w;
    for (int gap = 1; gap < get_local_size(0); gap *= 2) {
        barrier(CLK_LOCAL_MEM_FENCE);
        uint left = me >= gap ? sums[me - gap] : 0;
        barrier(CLK_LOCAL_MEM_FENCE);
        sums[me] += left;
    }
    out[me] = v + (sums[me] - v.w);
}
