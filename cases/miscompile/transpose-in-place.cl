/*+++
title = "A tile is transposed in place through a private value"
about = "Every work-item of a 4 by 4 group loads before the barrier and stores after it."
spec = "OpenCL C: Synchronization Functions"
tags = ["barrier", "private-memory"]
build.option_sets = ["", "-cl-opt-disable"]

[[launch]]
kernel = "k"
global = [4, 4]
local = [4, 4]
args = [
  { buffer = "float", data = { start = 0 }, len = 16, expect = [0, 4, 8, 12, 1, 5, 9, 13, 2, 6, 10, 14, 3, 7, 11, 15] },
]
+++*/
kernel void k(global float *tile) {
    size_t x = get_local_id(0), y = get_local_id(1);
    float mine = tile[4 * y + x];
    barrier(CLK_GLOBAL_MEM_FENCE);
    tile[4 * x + y] = mine;
}
