/*+++
title = "A struct copied from local memory keeps its old members after the original is overwritten"
about = """
A compiler that repeats the copy after the barrier, to save keeping it, reads the new contents."""
spec = "OpenCL C: Synchronization Functions"
tags = ["barrier", "struct", "private-memory"]
build.option_sets = ["", "-cl-opt-disable"]

[[launch]]
kernel = "k"
global = [4]
local = [4]
args = [
  { buffer = "int", len = 4, expect = [33, 22, 11, 0] },
]
+++*/
typedef struct {
    int ones, tens;
} pair;

kernel void k(global int *out) {
    local pair box[4];
    size_t me = get_local_id(0);
    box[me].ones = me;
    box[me].tens = 10 * me;
    barrier(CLK_LOCAL_MEM_FENCE);
    pair theirs = box[3 - me];
    barrier(CLK_LOCAL_MEM_FENCE);
    box[me].ones = box[me].tens = -1;
    barrier(CLK_LOCAL_MEM_FENCE);
    out[me] = theirs.ones + theirs.tens;
}
