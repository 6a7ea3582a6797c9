/*+++
title = "A pointer to a private variable still leads to that work-item's copy after a barrier"
about = """
A driver for a CPU moves private variables at a barrier, and pointers to them must follow."""
spec = "OpenCL C: Synchronization Functions; OpenCL C: __private"
tags = ["barrier", "private-memory"]
build.option_sets = ["", "-cl-opt-disable"]

[[launch]]
kernel = "k"
global = [8]
local = [8]
args = [
  { buffer = "int", data = [0, 1, 0, 1, 0, 1, 0, 1], expect = [100, 101002, 2104, 103006, 4108, 105010, 6112, 107014] },
]
+++*/
kernel void k(global int *v) {
    int me = get_local_id(0), a = me, b = 2 * me;
    int *chosen = v[me] ? &a : &b;
    barrier(CLK_LOCAL_MEM_FENCE);
    *chosen += 100;
    barrier(CLK_LOCAL_MEM_FENCE);
    v[me] = 1000 * a + b;
}
