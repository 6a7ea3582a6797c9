/*+++
title = "An untaken error path that prints and returns does not disturb a barrier"
about = "No work-item takes the early return, so all of them reach the barrier."
spec = "OpenCL C: Synchronization Functions"
tags = ["barrier", "branch"]
refs = ["https://github.com/pocl/pocl/issues/1958", "https://github.com/pocl/pocl/issues/1977"]
requires.opencl = "1.2"

[[launch]]
kernel = "k"
global = [4]
local = [4]
stdout = "done\n"
args = [
  { buffer = "int", data = [1, 2, 3, 4] },
  { buffer = "int", len = 4, expect = [4, 3, 2, 1] },
]
+++*/
kernel void k(global const int *in, global int *out) {
    local int box[4];
    int me = get_local_id(0);
    if (in[me] < 0) { printf("negative at %d\n", me); return; }
    box[me] = in[me];
    barrier(CLK_LOCAL_MEM_FENCE);
    if (box[3 - me] > 99) { printf("large at %d\n", me); return; }
    out[get_global_id(0)] = box[3 - me];
    if (me == 0) printf("done\n");
}
