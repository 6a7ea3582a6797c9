/*+++
title = "Work-items exchange global elements through a private copy, unoptimised"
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
  { buffer = "int", data = [0, 1, 2, 3, 4, 5, 6, 7], expect = [7, 6, 5, 4, 3, 2, 1, 0] },
]
+++*/
kernel void k(global int *v) {
    int mine = v[get_local_id(0)];
    barrier(CLK_GLOBAL_MEM_FENCE);
    v[7 - get_local_id(0)] = mine;
}
