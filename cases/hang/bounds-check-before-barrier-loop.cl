/*+++
title = "A bounds check that every work-item passes may come before a reduction"
about = """
The usual early return depends on the id, but the range fits exactly, so no work-item misses a \
barrier. The groups sum 0 to 7 and 8 to 15."""
spec = "OpenCL C: Synchronization Functions"
tags = ["barrier", "loop", "branch"]
build.option_sets = ["", "-cl-opt-disable"]

[[launch]]
kernel = "k"
global = [16]
local = [8]
args = [
  { buffer = "int", data = { start = 0 }, len = 16 },
  { buffer = "int", len = 2, expect = [28, 92] },
  { value = "int", data = [16] },
]
+++*/
kernel void k(global const int *in, global int *sums, int n) {
    local int t[8];
    int me = get_local_id(0);
    if (get_global_id(0) >= n) return;
    t[me] = in[get_global_id(0)];
    for (int width = 4; width > 0; width /= 2) {
        barrier(CLK_LOCAL_MEM_FENCE);
        if (me >= width) continue;
        t[me] += t[me + width];
    }
    if (me == 0) sums[get_group_id(0)] = t[0];
}
