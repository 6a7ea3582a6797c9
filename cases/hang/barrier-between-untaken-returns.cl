/*+++
title = "Untaken early returns on both sides of a barrier have no effect"
about = "No work-item takes an early return, so all of them reach the barrier."
spec = "OpenCL C: Synchronization Functions"
tags = ["barrier", "branch"]
refs = ["https://github.com/pocl/pocl/issues/1958", "https://github.com/pocl/pocl/issues/1747"]

[[launch]]
kernel = "k"
global = [4]
local = [4]
args = [
  { buffer = "int", data = [1, 2, 3, 4] },
  { buffer = "int", len = 8, expect = [4, 3, 2, 1, 9, 0, 0, 0] },
]
+++*/
kernel void k(global const int *in, global int *out) {
    local int box[4];
    int me = get_local_id(0);
    if (in[me] < 0) { out[me] = -1; return; }
    box[me] = in[me];
    barrier(CLK_LOCAL_MEM_FENCE);
    if (box[3 - me] > 99) { out[me + 4] = -2; return; }
    out[get_global_id(0)] = box[3 - me];
    if (me == 0) out[4] = 9;
}
