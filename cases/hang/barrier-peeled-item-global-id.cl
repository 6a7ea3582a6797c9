/*+++
title = "The first work-item's global id is right after an untaken return and a barrier"
about = "No work-item takes the early return, so all of them reach the barriers."
spec = "OpenCL C: Synchronization Functions"
tags = ["barrier", "branch"]
refs = ["https://github.com/pocl/pocl/commit/ada4a8f2dfe28b1e1236ac886bd2576d1a73a573"]

[[launch]]
kernel = "k"
global = [8]
local = [4]
args = [
  { buffer = "int", data = [0, 1, 2, 3, 4, 5, 6, 7] },
  { buffer = "int", data = [0], len = 16, expect = [113, 112, 111, 110, 117, 116, 115, 114, 0, 0, 0, 0, 0, 0, 0, 0] },
]
+++*/
kernel void k(global const int *in, global int *out) {
    local int box[4];
    box[get_local_id(0)] = in[get_global_id(0)];
    barrier(CLK_LOCAL_MEM_FENCE);
    int v = box[3 - get_local_id(0)];
    if (v < 0) return;
    out[get_global_id(0)] = v;
    barrier(CLK_GLOBAL_MEM_FENCE);
    if (v > 99) return;
    out[get_global_id(0)] += 10;
    barrier(CLK_GLOBAL_MEM_FENCE);
    out[get_global_id(0)] += 100;
}
