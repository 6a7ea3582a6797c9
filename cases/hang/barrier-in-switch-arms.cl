/*+++
title = "Barriers in the arms of a uniform switch inside a loop work"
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
  { buffer = "int", data = [1, 2, 3, 0] },
  { buffer = "int", len = 4, expect = [30, 22, 14, 6] },
]
+++*/
kernel void k(global const int *ops, global int *out) {
    local int box[4];
    int me = get_local_id(0), v = me;
    for (int pc = 0;; pc++) {
        switch (ops[pc]) {
        case 1: box[me] = v; barrier(CLK_LOCAL_MEM_FENCE); continue;
        case 2: v += box[3 - me] * 10; barrier(CLK_LOCAL_MEM_FENCE); continue;
        case 3: v += me; continue;
        }
        break;
    }
    out[me] = v;
}
