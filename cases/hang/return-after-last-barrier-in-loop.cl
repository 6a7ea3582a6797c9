/*+++
title = "Work-items may return at different points once the last barrier is behind them"
about = """
All pass the barrier on each of three trips. On the last, the odd ones return from inside the \
loop, and the even ones go on to store."""
spec = "OpenCL C: Synchronization Functions"
tags = ["barrier", "loop", "branch"]

[[launch]]
kernel = "k"
global = [8]
local = [8]
args = [
  { buffer = "int", len = 8, expect = [103, 3, 103, 3, 103, 3, 103, 3] },
  { value = "int", data = [3] },
]
+++*/
kernel void k(global int *out, int trips) {
    int me = get_local_id(0);
    for (int t = 1; t <= trips; t++) {
        out[7 - me]++;
        barrier(CLK_GLOBAL_MEM_FENCE);
        if (t == trips && me % 2) return;
    }
    out[me] += 100;
}
