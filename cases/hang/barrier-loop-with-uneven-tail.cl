/*+++
title = "A loop may pass its last barrier and then run on for a different time in each work-item"
about = """
The inner loop, which has no barrier, is the only way out of the outer one. Every work-item \
passes the barrier twice, and then counts to its own id."""
spec = "OpenCL C: Synchronization Functions"
tags = ["barrier", "loop"]

[[launch]]
kernel = "k"
global = [4]
local = [4]
args = [
  { buffer = "int", len = 4, expect = [20, 21, 22, 23] },
  { value = "int", data = [2] },
]
+++*/
kernel void k(global int *out, int trips) {
    int me = get_local_id(0);
    for (int t = 1;; t++) {
        out[3 - me] += 10;
        barrier(CLK_GLOBAL_MEM_FENCE);
        for (int i = 0; t == trips; i++) {
            if (i == me) return;
            out[me]++;
        }
    }
}
