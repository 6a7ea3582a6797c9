/*+++
title = "A kernel built with -g and no optimisation runs a helper's barrier"
about = """
The options -g and -cl-opt-disable do not change results: each group of four reverses its global \
ids."""
spec = "OpenCL API: Options for Debugging Your Program; OpenCL API: Optimization Options"
tags = ["options", "barrier"]
refs = ["https://github.com/pocl/pocl/issues/668"]
requires.opencl = "2.0"
build.options = "-g -cl-opt-disable"

[[launch]]
kernel = "k"
global = [8]
local = [4]
args = [
  { buffer = "int", len = 8, expect = [3, 2, 1, 0, 7, 6, 5, 4] },
]
+++*/
typedef struct {
    int v;
    char pad;
} cell;

static cell swap(local cell *box, cell mine) {
    box[get_local_id(0)] = mine;
    barrier(CLK_LOCAL_MEM_FENCE);
    return box[get_local_size(0) - 1 - get_local_id(0)];
}

kernel void k(global int *out) {
    local cell box[4];
    cell mine = {get_global_id(0), 1};
    out[get_global_id(0)] = swap(box, mine).v;
}
