/*+++
title = "A loaded value and vectors made from it survive a barrier in a 2-D group"
about = "A barrier does not change private values."
spec = "OpenCL C: Synchronization Functions"
tags = ["barrier", "private-memory"]
refs = ["https://github.com/pocl/pocl/issues/1238"]

[[launch]]
kernel = "k"
global = [3, 5]
local = [3, 5]
args = [
  { buffer = "int", data = [0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14], expect = [514, 533, 500, 411, 382, 393, 264, 271, 250, 149, 132, 131, 14, 9, 0] },
]
+++*/
kernel void k(global int *out) {
    int x = get_local_id(0), y = get_local_id(1), at = y * 3 + x, seed = out[at];
    char3 c = (char3)(seed, x, y);
    bool odd = seed & 1;
    long3 wide = convert_long3(c) << 33;
    barrier(CLK_GLOBAL_MEM_FENCE);
    out[14 - at] = (odd ? c.x : -c.x) + (wide.y >> 30) + (wide.z >> 26);
}
