/*+++
title = "get_global_id is right in the first work-item after a conditional barrier"
about = """
A barrier that every work-item of the group reaches is valid and orders their accesses to \
memory."""
spec = "OpenCL C: Synchronization Functions"
tags = ["barrier", "branch"]
refs = ["https://github.com/pocl/pocl/commit/ada4a8f2dfe28b1e1236ac886bd2576d1a73a573"]

[[launch]]
kernel = "k"
global = [8]
local = [4]
args = [
  { buffer = "int", len = 8, expect = [103, 102, 101, 100, 107, 106, 105, 104] },
  { buffer = "int", data = [1, 1, 1, 1] },
]
+++*/
kernel void k(global int *out, global const int *flag) {
    local int box[4];
    box[get_local_id(0)] = get_global_id(0);
    barrier(CLK_LOCAL_MEM_FENCE);
    if (flag[get_local_id(0)]) {
        out[get_global_id(0)] = box[3 - get_local_id(0)];
        barrier(CLK_GLOBAL_MEM_FENCE);
        out[get_global_id(0)] += 100;
    }
}
