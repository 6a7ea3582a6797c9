/*+++
title = "Asynchronous copies in a loop are complete after their wait"
about = """
Each of three tiles is copied in, doubled and copied out. Every work-item makes the same calls."""
spec = "OpenCL C: Async Copies From Global to Local Memory, Local to Global Memory, and Prefetch"
tags = ["async-copy", "barrier", "loop"]

[[launch]]
kernel = "k"
global = [8]
local = [8]
args = [
  { buffer = "int", data = { start = 0 }, len = 24 },
  { buffer = "int", len = 24, expect = { start = 0, step = 2 } },
  { value = "int", data = [3] },
]
+++*/
kernel void k(global const int *in, global int *out, int tiles) {
    local int tile[8];
    for (int t = 0; t < tiles; t++) {
        event_t done = async_work_group_copy(tile, in + 8 * t, 8, 0);
        wait_group_events(1, &done);
        barrier(CLK_LOCAL_MEM_FENCE);
        tile[7 - get_local_id(0)] *= 2;
        barrier(CLK_LOCAL_MEM_FENCE);
        done = async_work_group_copy(out + 8 * t, tile, 8, 0);
        wait_group_events(1, &done);
        barrier(CLK_LOCAL_MEM_FENCE);
    }
}
