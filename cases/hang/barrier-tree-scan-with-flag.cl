/*+++
title = "A tree scan with a uniform option after it finishes"
about = """
A barrier that every work-item of the group reaches is valid and orders their accesses to \
memory."""
spec = "OpenCL C: Synchronization Functions"
tags = ["barrier", "loop", "sort-and-scan"]
refs = ["https://github.com/JuliaGPU/OpenCL.jl/issues/388", "https://github.com/pocl/pocl/commit/55b87559c17676268d696ca0e190a4216517f7fc"]

[[launch]]
kernel = "k"
global = [8]
local = [8]
args = [
  { buffer = "int", data = [1], len = 13, expect = [1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13] },
  { buffer = "int", len = 1, expect = [13] },
  { value = "int", data = [13] },
  { value = "int", data = [1] },
]

[[launch]]
kernel = "k"
global = [8]
local = [8]
args = [
  { buffer = "int", data = [1], len = 13, expect = [0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12] },
  { buffer = "int", len = 1, expect = [13] },
  { value = "int", data = [13] },
  { value = "int", data = [0] },
]
+++*/
kernel void k(global int *v, global int *total, int n, int inclusive) {
    local int t[16];
    int me = get_local_id(0), size = get_local_size(0), lo = me, hi = me + size, step = 1;
    t[lo] = lo < n ? v[lo] : 0;
    t[hi] = hi < n ? v[hi] : 0;
    for (int d = size; d > 0; d /= 2, step *= 2) {
        barrier(CLK_LOCAL_MEM_FENCE);
        if (me < d) t[step * (2 * me + 2) - 1] += t[step * (2 * me + 1) - 1];
    }
    if (me == 0) t[2 * size - 1] = 0;
    for (int d = 1; d <= size; d *= 2) {
        step /= 2;
        barrier(CLK_LOCAL_MEM_FENCE);
        if (me < d) {
            int a = step * (2 * me + 1) - 1, b = a + step, left = t[a];
            t[a] = t[b];
            t[b] += left;
        }
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    if (inclusive) {
        int x = t[lo] + (lo < n ? v[lo] : 0), y = t[hi] + (hi < n ? v[hi] : 0);
        barrier(CLK_LOCAL_MEM_FENCE);
        t[lo] = x;
        if (hi < n) t[hi] = y;
    }
    if (me == size - 1) total[0] = t[hi];
    if (lo < n) v[lo] = t[lo];
    if (hi < n) v[hi] = t[hi];
}
