/*+++
title = "Each element of a constant table of unions may initialise a different member"
about = """
The elements then have different types inside the compiler, but one size. Reading a float's bits \
through the union is defined in OpenCL C."""
spec = "OpenCL C: Reinterpreting Types Using Unions; C99 §6.7.8 Initialization"
tags = ["table", "union", "initialiser"]
build.option_sets = ["", "-cl-opt-disable"]

[[launch]]
kernel = "k"
global = [3]
args = [
  { buffer = "uint", len = 3, expect = [1065353216, 7, 33686018] },
]
+++*/
typedef union {
    uint bits;
    float real;
    uchar bytes[4];
} cell;

constant cell cells[3] = {{.real = 1.0f}, {.bits = 7}, {.bytes = {2, 2, 2, 2}}};

kernel void k(global uint *out) {
    out[get_global_id(0)] = cells[get_global_id(0)].bits;
}
