/*+++
title = "A strided asynchronous copy of int3 steps by four components"
about = """
The copy functions treat a 3-component vector as one of four. Every second element is gathered."""
spec = "OpenCL C: Async Copies From Global to Local Memory, Local to Global Memory, and Prefetch"
tags = ["async-copy", "vector"]
requires.opencl = "1.1"

[[launch]]
kernel = "k"
global = [2]
local = [2]
args = [
  { buffer = "int", data = { start = 0 }, len = 16 },
  { buffer = "int", len = 2, expect = [2, 10] },
]
+++*/
kernel void k(global const int3 *in, global int *out) {
    local int3 tile[2];
    event_t done = async_work_group_strided_copy(tile, in, 2, 2, 0);
    wait_group_events(1, &done);
    barrier(CLK_LOCAL_MEM_FENCE);
    out[get_local_id(0)] = tile[get_local_id(0)].z;
}
