/*+++
title = "Work-items may part ways after a barrier inside a shared branch"
about = """
The whole group takes the outer branch. Behind its barrier the odd work-items return, and the \
others reach the code after the branch."""
spec = "OpenCL C: Synchronization Functions"
tags = ["barrier", "branch"]

[[launch]]
kernel = "k"
global = [8]
local = [8]
args = [
  { buffer = "int", len = 8, expect = [107, 6, 105, 4, 103, 2, 101, 0] },
  { value = "int", data = [1] },
]
+++*/
kernel void k(global int *out, int swap) {
    local int box[8];
    int me = get_local_id(0);
    if (swap) {
        box[me] = me;
        barrier(CLK_LOCAL_MEM_FENCE);
        out[me] = box[7 - me];
        if (me % 2) return;
    }
    out[me] += 100;
}
