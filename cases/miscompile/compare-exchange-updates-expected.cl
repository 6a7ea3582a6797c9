/*+++
title = "A failed atomic_compare_exchange_strong stores the value that it found"
about = "The first call expects 1 and finds 7; the second then succeeds."
spec = "OpenCL C: The atomic_compare_exchange Functions"
tags = ["atomics"]
requires.opencl = "3.0"
build.options = "-cl-std=CL3.0"

[[launch]]
kernel = "k"
global = [1]
local = [1]
args = [
  { buffer = "int", data = [7], expect = [9] },
  { buffer = "int", len = 3, expect = [0, 7, 1] },
]
+++*/
#define SWAP(p, old, new) atomic_compare_exchange_strong_explicit(p, old, new, \
    memory_order_relaxed, memory_order_relaxed, memory_scope_work_group)

kernel void k(global atomic_int *cell, global int *out) {
    int expected = 1;
    out[0] = SWAP(cell, &expected, 9);
    out[1] = expected;
    out[2] = SWAP(cell, &expected, 9);
}
