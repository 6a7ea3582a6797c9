/*+++
title = "A barrier in a loop works in a group of 3 by 5 by 2"
about = """
No side is a multiple of a vector width. The 30 values rotate by one in each of four trips."""
spec = "OpenCL C: Synchronization Functions"
tags = ["barrier", "loop"]

[[launch]]
kernel = "k"
global = [3, 5, 2]
local = [3, 5, 2]
args = [
  { buffer = "int", len = 30, expect = [
    4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18, 19, 20, 21, 22, 23, 24, 25, 26, 27, 28,
    29, 0, 1, 2, 3,
  ] },
  { value = "int", data = [4] },
]
+++*/
kernel void k(global int *out, int trips) {
    local int box[30];
    int me = (get_local_id(2) * 5 + get_local_id(1)) * 3 + get_local_id(0), mine = me;
    for (int t = 0; t < trips; t++) {
        box[me] = mine;
        barrier(CLK_LOCAL_MEM_FENCE);
        mine = box[(me + 1) % 30];
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    out[me] = mine;
}
