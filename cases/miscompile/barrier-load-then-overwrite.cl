/*+++
title = "A value read from local memory before a barrier survives an overwrite after it"
about = """
A private variable keeps the value it was given; a later store to the memory it came from must \
not change it."""
spec = "OpenCL C: Synchronization Functions"
tags = ["barrier", "private-memory"]
refs = ["https://github.com/pocl/pocl/commit/d7c16d77a17c65f9f3df75ba39cb6bcf3609adca"]

[[launch]]
kernel = "k"
global = [16]
local = [16]
args = [
  { buffer = "int", len = 16, expect = [114, 114, 114, 114, 114, 114, 114, 114, 114, 114, 114, 114, 114, 114, 114, 114] },
]
+++*/
kernel void k(global int *out) {
    local int cell[16];
    size_t me = get_local_id(0);
    cell[me] = 100 + me;
    barrier(CLK_LOCAL_MEM_FENCE);
    int kept = cell[15];
    barrier(CLK_LOCAL_MEM_FENCE);
    cell[me] = -1;
    barrier(CLK_LOCAL_MEM_FENCE);
    out[me] = kept + cell[15 - me];
}
