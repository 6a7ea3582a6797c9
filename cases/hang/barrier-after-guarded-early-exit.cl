/*+++
title = "Work-items outside a guard do not run its body when a barrier follows"
about = """
The guard differs between work-items, but the return inside it is never taken, so all of them \
reach both barriers."""
spec = "OpenCL C: Synchronization Functions"
tags = ["barrier", "branch"]
refs = ["https://github.com/JuliaGPU/OpenCL.jl/pull/460", "https://github.com/pocl/pocl/issues/1747"]
requires.opencl = "1.1"

[[launch]]
kernel = "k"
global = [16]
local = [16]
args = [
  { buffer = "int", data = [1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1] },
  { buffer = "int", len = 16, expect = [5, 5, 5, 5, 5, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0] },
  { value = "int", data = [5] },
  { value = "int", data = [16] },
]

[[workaround]]
name = "PoCL's continuation-based work-groups"
env = { POCL_WORK_GROUP_METHOD = "cbs" }
+++*/
kernel void k(global const int *in, global int *out, int active, int size) {
    local int hits;
    int me = get_local_id(0);
    if (me == 0) hits = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    if (me < active) {
        if (me >= size) { out[0] = -1; return; }
        if (in[me] > 0) atomic_inc(&hits);
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    if (me < active) out[me] = hits;
}
