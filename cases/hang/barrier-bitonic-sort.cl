/*+++
title = "A bitonic sort with barriers in two nested loops sorts a group"
about = """
A barrier that every work-item of the group reaches is valid and orders their accesses to \
memory."""
spec = "OpenCL C: Synchronization Functions"
tags = ["barrier", "loop", "sort-and-scan"]
refs = ["https://github.com/intel/llvm/issues/6607"]

[[launch]]
kernel = "k"
global = [16]
local = [16]
args = [
  { buffer = "int", data = [5, 0, 11, 6, 1, 12, 7, 2, 13, 8, 3, 14, 9, 4, 15, 10], expect = [0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15] },
  { local = 64 },
]
+++*/
kernel void k(global int *v, local int *t) {
    int me = get_local_id(0), n = get_local_size(0);
    t[me] = v[me];
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int run = 2; run <= n; run *= 2)
        for (int gap = run / 2; gap; gap /= 2) {
            int mine = t[me], other = t[me ^ gap];
            bool low = ((me & run) == 0) == ((me & gap) == 0);
            barrier(CLK_LOCAL_MEM_FENCE);
            t[me] = low ? min(mine, other) : max(mine, other);
            barrier(CLK_LOCAL_MEM_FENCE);
        }
    v[me] = t[me];
}
