/*+++
title = "Code after two conditional barriers in nested loops runs once a trip"
about = """
A barrier that every work-item of the group reaches is valid and orders their accesses to \
memory."""
spec = "OpenCL C: Synchronization Functions"
tags = ["barrier", "branch"]
refs = ["https://github.com/pocl/pocl/issues/553"]

[[launch]]
kernel = "k"
global = [4]
local = [4]
args = [
  { buffer = "int", len = 4, expect = [606, 606, 606, 606] },
  { value = "int", data = [1] },
  { value = "int", data = [2] },
]

[[launch]]
kernel = "k"
global = [4]
local = [4]
args = [
  { buffer = "int", len = 4, expect = [606, 606, 606, 606] },
  { value = "int", data = [0] },
  { value = "int", data = [2] },
]
+++*/
kernel void k(global int *out, int p, int q) {
    global int *mine = out + get_global_id(0);
    for (int a = 0; a < 3; a++)
        for (int b = 0; b < 2; b++) {
            *mine += 1;
            if (p < q) barrier(CLK_GLOBAL_MEM_FENCE);
            if (p > 0) barrier(CLK_GLOBAL_MEM_FENCE);
            *mine += 100;
        }
    if (p > 0) barrier(CLK_GLOBAL_MEM_FENCE);
}
