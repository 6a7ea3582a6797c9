/*+++
title = "A per-item loop with an untaken error exit may come before a barrier"
about = """
Each work-item scans its own number of cells and would return on a negative one. There is none, \
so all reach the barrier."""
spec = "OpenCL C: Synchronization Functions"
tags = ["barrier", "loop", "branch"]

[[launch]]
kernel = "k"
global = [4]
local = [4]
args = [
  { buffer = "int", data = [1, 2, 3, 4] },
  { buffer = "int", len = 4, expect = [6, 3, 1, 0] },
]
+++*/
kernel void k(global const int *in, global int *out) {
    local int box[4];
    int me = get_local_id(0), sum = 0;
    for (int i = 0; i < me; i++) {
        if (in[i] < 0) return;
        sum += in[i];
    }
    box[me] = sum;
    barrier(CLK_LOCAL_MEM_FENCE);
    out[me] = box[3 - me];
}
