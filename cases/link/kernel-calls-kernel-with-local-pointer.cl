/*+++
title = "A kernel hands its local array to another kernel"
about = """
Part of a program that failed to link on a GPU in 2010. The callee declares no local variable of \
its own, so the call is a regular one. It reverses each group, whether a kernel or the host \
supplies the memory."""
spec = "OpenCL C: __kernel; OpenCL C: __local"
tags = ["forum-2010", "kernel-call", "barrier"]
build.option_sets = ["", "-cl-opt-disable"]

[[launch]]
kernel = "outer"
global = [8]
local = [4]
args = [
  { buffer = "int", data = [0, 1, 2, 3, 4, 5, 6, 7], expect = [30, 20, 10, 0, 70, 60, 50, 40] },
]

[[launch]]
kernel = "reverse"
global = [4]
local = [4]
args = [
  { buffer = "int", data = [0, 1, 2, 3], expect = [3, 2, 1, 0] },
  { local = 16 },
]
+++*/
kernel void reverse(global int *v, local int *box) {
    size_t me = get_local_id(0);
    box[me] = v[get_global_id(0)];
    barrier(CLK_LOCAL_MEM_FENCE);
    v[get_global_id(0)] = box[3 - me];
}

kernel void outer(global int *v) {
    local int box[4];
    reverse(v, box);
    v[get_global_id(0)] *= 10;
}
