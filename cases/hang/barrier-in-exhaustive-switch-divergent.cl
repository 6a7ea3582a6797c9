/*+++
title = "A per-item switch over all four values runs one arm in each work-item before a conditional barrier"
about = """
A barrier that every work-item of the group reaches is valid and orders their accesses to \
memory."""
spec = "OpenCL C: Synchronization Functions"
tags = ["barrier", "branch"]
refs = ["https://github.com/pocl/pocl/issues/1435", "https://github.com/pocl/pocl/issues/1872"]
requires.opencl = "1.1"

[[launch]]
kernel = "k"
global = [8]
local = [8]
args = [
  { buffer = "int", data = [0, 1, 2, 3, 4, 5, 6, 7] },
  { buffer = "int", data = [1], len = 17, expect = [12, 6, 2, 2, 12, 6, 2, 2, 1, 1, 3, 1, 1, 1, 3, 1, 11] },
  { value = "int", data = [1] },
]
+++*/
kernel void k(global const int *in, global int *out, int sync) {
    int me = get_local_id(0);
    switch (in[me] & 3) {
    case 0: out[me] += 10; break;
    case 1: out[me] *= 5; break;
    case 2: out[me + 8] = 3; break;
    case 3: atomic_add(out + 16, me); break;
    }
    if (sync) barrier(CLK_GLOBAL_MEM_FENCE);
    out[me] += 1;
}
