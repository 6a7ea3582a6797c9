/*+++
title = "A printf guarded by local id 0 prints once after a loop with barriers"
about = "Only the work-item that takes the branch prints."
spec = "OpenCL C: printf Output Synchronization"
tags = ["work-items", "barrier"]
refs = ["https://github.com/pocl/pocl/issues/1977"]
requires.opencl = "1.2"

[[launch]]
kernel = "k"
global = [8]
local = [8]
stdout = "total 13\n"
args = [
  { buffer = "int", data = [0] },
  { value = "int", data = [2] },
]
+++*/
kernel void k(global int *out, int rounds) {
    local int total;
    int me = get_local_id(0);
    if (me == 0) total = 0;
    for (int r = 0; r < rounds; r++) {
        barrier(CLK_LOCAL_MEM_FENCE);
        if (me > r) atomic_inc(&total);
        barrier(CLK_LOCAL_MEM_FENCE);
        if (total > 100) return;
    }
    if (me == 0) printf("total %d\n", total);
}
