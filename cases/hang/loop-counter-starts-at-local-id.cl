/*+++
title = "A barrier loop whose counter differs by work-item runs the same trips in all"
about = """
The usual strided loop: the exit test depends on the id, yet 32 elements give each of 8 \
work-items four trips. Each tile is reversed."""
spec = "OpenCL C: Synchronization Functions"
tags = ["barrier", "loop"]
build.option_sets = ["", "-cl-opt-disable"]

[[launch]]
kernel = "k"
global = [8]
local = [8]
args = [
  { buffer = "int", data = { start = 0 }, len = 32, expect = [
    7, 6, 5, 4, 3, 2, 1, 0, 15, 14, 13, 12, 11, 10, 9, 8, 23, 22, 21, 20, 19, 18, 17, 16, 31, 30,
    29, 28, 27, 26, 25, 24,
  ] },
  { value = "int", data = [32] },
]
+++*/
kernel void k(global int *v, int n) {
    local int tile[8];
    int me = get_local_id(0);
    for (int i = me; i < n; i += get_local_size(0)) {
        tile[me] = v[i];
        barrier(CLK_LOCAL_MEM_FENCE);
        v[i] = tile[7 - me];
        barrier(CLK_LOCAL_MEM_FENCE);
    }
}
