/*+++
title = "A loop whose length differs by work-item may sit between the barriers of an outer loop"
about = """
Only the outer loop holds barriers. In each of three rounds work-item n adds up the first n \
cells, which hold the number of the round."""
spec = "OpenCL C: Synchronization Functions"
tags = ["barrier", "loop"]
build.option_sets = ["", "-cl-opt-disable"]

[[launch]]
kernel = "k"
global = [8]
local = [8]
args = [
  { buffer = "int", len = 8, expect = [0, 6, 12, 18, 24, 30, 36, 42] },
  { value = "int", data = [3] },
]
+++*/
kernel void k(global int *out, int rounds) {
    local int box[8];
    int me = get_local_id(0), sum = 0;
    for (int r = 1; r <= rounds; r++) {
        box[me] = r;
        barrier(CLK_LOCAL_MEM_FENCE);
        for (int i = 0; i < me; i++) sum += box[i];
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    out[me] = sum;
}
