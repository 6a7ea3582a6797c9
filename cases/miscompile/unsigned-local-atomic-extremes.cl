/*+++
title = "atomic_max and atomic_min compare a local uint without a sign, and an int with one"
about = "The work-items offer 1, 2, -1 and -2, as both types."
spec = "OpenCL C: OpenCL C 1.x Legacy Atomics"
tags = ["atomics", "local-memory"]
requires.opencl = "1.1"

[[launch]]
kernel = "k"
global = [4]
local = [4]
args = [
  { buffer = "int", data = [1, 2, -1, -2] },
  { buffer = "int", len = 4, expect = [-1, 1, 2, -2] },
]
+++*/
kernel void k(global const int *in, global int *out) {
    local uint u[2];
    local int s[2];
    int me = get_local_id(0);
    if (me < 2) u[me] = s[me] = 1;
    barrier(CLK_LOCAL_MEM_FENCE);
    atomic_max(u, (uint)in[me]);
    atomic_min(u + 1, (uint)in[me]);
    atomic_max(s, in[me]);
    atomic_min(s + 1, in[me]);
    barrier(CLK_LOCAL_MEM_FENCE);
    out[me] = me < 2 ? as_int(u[me]) : s[me - 2];
}
