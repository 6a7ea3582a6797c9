/*+++
title = "A loop that ends when no work-item sets a local flag terminates"
about = """
A barrier that every work-item of the group reaches is valid and orders their accesses to \
memory."""
spec = "OpenCL C: Synchronization Functions"
tags = ["barrier", "loop"]
refs = ["https://github.com/pocl/pocl/issues/1990", "https://github.com/arrayfire/arrayfire/pull/3535"]
requires.opencl = "1.1"

[[launch]]
kernel = "k"
global = [4]
local = [4]
args = [
  { buffer = "int", data = [5, 3, 8, 1, 7, 2, 6, 4], expect = [1, 2, 3, 4, 5, 6, 7, 8] },
  { value = "int", data = [8] },
]
+++*/
int pass(global int *v, int n, int odd, local int *swaps) {
    int me = get_local_id(0), i = 2 * me + odd;
    if (me == 0) *swaps = 0;
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
    if (i + 1 < n && v[i] > v[i + 1]) { int t = v[i]; v[i] = v[i + 1]; v[i + 1] = t; atomic_inc(swaps); }
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
    int seen = *swaps;
    barrier(CLK_LOCAL_MEM_FENCE);
    return seen;
}
kernel void k(global int *v, int n) {
    local int swaps;
    if (n < 2) return;
    int moved;
    do {
        moved = pass(v, n, 0, &swaps);
        moved += pass(v, n, 1, &swaps);
    } while (moved);
}
