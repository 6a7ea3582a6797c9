/*+++
title = "A switch that covers every value is followed by a barrier"
about = """
A barrier that every work-item of the group reaches is valid and orders their accesses to \
memory."""
spec = "OpenCL C: Synchronization Functions"
tags = ["barrier", "branch"]
refs = ["https://github.com/pocl/pocl/issues/1435", "https://github.com/pocl/pocl/pull/1424"]

[[launch]]
kernel = "k"
global = [8]
local = [8]
args = [
  { buffer = "int", data = [1, 2, 3, 4, 5, 6, 7, 8] },
  { buffer = "int", len = 8, expect = [117, 1, 18, 5, 9, -3, 6, 1] },
  { value = "int", data = [3] },
]
+++*/
kernel void k(global const int *in, global int *out, int rounds) {
    local int box[8];
    int me = get_local_id(0), v = in[me];
    for (int r = 0; r < rounds; r++) {
        switch ((me + r) & 3) {
        case 0: v += in[1]; break;
        case 1: v *= in[2]; break;
        case 2: v -= in[3]; break;
        case 3: v ^= in[4]; break;
        }
        box[me] = v;
        barrier(CLK_LOCAL_MEM_FENCE);
        v = box[7 - me];
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    out[me] = v;
}
