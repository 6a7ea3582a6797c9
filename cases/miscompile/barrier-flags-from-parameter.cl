/*+++
title = "A helper may pass its parameter to barrier as the flags"
about = "The flags need only be the same in all work-items."
spec = "OpenCL C: Synchronization Functions"
tags = ["barrier", "helper"]

[[launch]]
kernel = "k"
global = [2]
local = [2]
args = [
  { buffer = "int", len = 2, expect = [6, 5] },
]
+++*/
void meet(cl_mem_fence_flags flags) { barrier(flags); }

kernel void k(global int *out) {
    local int box[2];
    size_t i = get_local_id(0);
    box[i] = i + 5;
    meet(CLK_LOCAL_MEM_FENCE);
    out[i] = box[1 - i];
}
