/*+++
title = "The local id is intact between two leader-only blocks around a helper's barrier"
about = """
A barrier that every work-item of the group reaches is valid and orders their accesses to \
memory."""
spec = "OpenCL C: Synchronization Functions"
tags = ["barrier", "branch"]
refs = ["https://github.com/pocl/pocl/issues/548"]
requires.opencl = "1.1"

[[launch]]
kernel = "k"
global = [4]
local = [4]
args = [
  { buffer = "int", len = 4, expect = [1, 2, 3, 4] },
  { buffer = "int", len = 3, expect = [4, 5, 6] },
]
+++*/
void meet(global int *calls) { atomic_inc(calls); barrier(CLK_GLOBAL_MEM_FENCE); }
kernel void k(global int *ids, global int *calls) {
    int me = get_local_id(0);
    if (me == 0) calls[1] = 5;
    meet(calls);
    ids[me] = me + 1;
    if (me == 0) calls[2] = 6;
}
