/*+++
title = "The member after an int3 gets its value from the initialiser"
about = "The vector takes the room of four ints, so padding lies between the two."
spec = "OpenCL C: Alignment of Types; C99 §6.7.8 Initialization"
tags = ["struct", "vector", "generated"]
build.options = "-cl-opt-disable"
launch = [{ kernel = "k", global = [1], local = [1], args = [{ buffer = "uint", len = 1, expect = [2] }] }]
+++*/
typedef struct { int3 m0; uint m1; } Record;
kernel void k(global uint *out) {
    Record v = {(int3)(1), 2u};
    out[get_global_id(0)] = v.m1;
}
