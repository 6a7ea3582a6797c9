/*+++
title = "A value read from local memory in a loop is kept across a barrier, unoptimised"
about = """
A private variable keeps the value it was given; a later store to the memory it came from must \
not change it."""
spec = "OpenCL C: Synchronization Functions"
tags = ["barrier", "private-memory"]
refs = ["https://github.com/pocl/pocl/commit/d7c16d77a17c65f9f3df75ba39cb6bcf3609adca"]
build.options = "-cl-opt-disable"

[[launch]]
kernel = "k"
global = [8]
local = [8]
args = [
  { buffer = "int", len = 8, expect = [1, 2, 3, 4, 5, 6, 7, 8] },
]
+++*/
kernel void k(global int *out) {
    local int t[8];
    int me = get_local_id(0);
    t[me] = 1;
    for (int gap = 1; gap < 8; gap *= 2) {
        barrier(CLK_LOCAL_MEM_FENCE);
        int left = t[(me - gap) & 7];
        barrier(CLK_LOCAL_MEM_FENCE);
        if (me >= gap) t[me] += left;
    }
    out[me] = t[me];
}
