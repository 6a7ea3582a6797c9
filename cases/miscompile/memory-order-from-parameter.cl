/*+++
title = "A helper may pass its parameters to an atomic function as the order and the scope"
about = """
memory_order and memory_scope are ordinary enumerations, and the arguments need not be constant \
expressions."""
spec = "OpenCL C: Order and Consistency; OpenCL C: The atomic_fetch and modify Functions"
tags = ["atomics", "helper"]
build.options = "-cl-std=CL3.0"
requires.opencl = "3.0"

[[launch]]
kernel = "k"
global = [4]
local = [4]
args = [
  { buffer = "int", data = [1], expect = [9] },
]
+++*/
void add(global atomic_int *p, memory_order order, memory_scope scope) {
    atomic_fetch_add_explicit(p, 2, order, scope);
}

kernel void k(global atomic_int *total) {
    add(total, memory_order_relaxed, memory_scope_work_group);
}
