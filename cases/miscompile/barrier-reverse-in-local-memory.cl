/*+++
title = "Work-items reverse a local array through a private copy"
about = """
A private variable keeps the value it was given; a later store to the memory it came from must \
not change it."""
spec = "OpenCL C: Synchronization Functions"
tags = ["barrier", "private-memory"]
refs = ["https://github.com/pocl/pocl/commit/d7c16d77a17c65f9f3df75ba39cb6bcf3609adca"]

[[launch]]
kernel = "k"
global = [8]
local = [8]
args = [
  { buffer = "int", len = 8, expect = [7, 6, 5, 4, 3, 2, 1, 0] },
]

[[workaround]]
name = "PoCL's continuation-based work-groups"
env = { POCL_WORK_GROUP_METHOD = "cbs" }
+++*/
kernel void k(global int *out) {
    local int t[8];
    size_t me = get_local_id(0);
    t[me] = me;
    barrier(CLK_LOCAL_MEM_FENCE);
    int theirs = t[7 - me];
    barrier(CLK_LOCAL_MEM_FENCE);
    t[me] = theirs;
    barrier(CLK_LOCAL_MEM_FENCE);
    out[me] = t[me];
}
