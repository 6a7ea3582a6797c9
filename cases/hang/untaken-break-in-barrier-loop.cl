/*+++
title = "A loop with barriers may hold a per-item break that nobody takes"
about = """
The break depends on each work-item's own value, but none is negative, so all pass the barriers \
three times. The values rotate by three."""
spec = "OpenCL C: Synchronization Functions"
tags = ["barrier", "loop", "branch"]

[[launch]]
kernel = "k"
global = [4]
local = [4]
args = [
  { buffer = "int", data = [1, 2, 3, 4], expect = [4, 1, 2, 3] },
  { buffer = "int", data = [0], expect = [0] },
  { value = "int", data = [3] },
]
+++*/
kernel void k(global int *v, global int *failed, int trips) {
    local int box[4];
    int me = get_local_id(0), mine = v[me];
    for (int t = 0; t < trips; t++) {
        if (me > 0) {
            if (mine < 0) { *failed = 1; break; }
            mine += v[0] - 1;
        }
        box[me] = mine;
        barrier(CLK_LOCAL_MEM_FENCE);
        mine = box[(me + 1) % 4];
        barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
    }
    v[me] = mine;
}
