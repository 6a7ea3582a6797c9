/*+++
title = "A continue and a break that the whole group takes may skip a barrier"
about = "Steps of 0 are skipped and a negative one ends the loop, so the values rotate by 1 + 2."
spec = "OpenCL C: Synchronization Functions"
tags = ["barrier", "loop", "branch"]
build.option_sets = ["", "-cl-opt-disable"]

[[launch]]
kernel = "k"
global = [8]
local = [8]
args = [
  { buffer = "int", data = [1, 0, 0, 2, -1, 5] },
  { buffer = "int", len = 8, expect = [3, 4, 5, 6, 7, 0, 1, 2] },
]
+++*/
kernel void k(global const int *steps, global int *out) {
    local int box[8];
    int me = get_local_id(0), mine = me;
    for (int i = 0; i < 6; i++) {
        if (steps[i] == 0) continue;
        box[me] = mine;
        barrier(CLK_LOCAL_MEM_FENCE);
        if (steps[i] < 0) break;
        mine = box[(me + steps[i]) % 8];
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    out[me] = mine;
}
