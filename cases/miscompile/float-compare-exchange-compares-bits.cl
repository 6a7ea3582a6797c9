/*+++
title = "atomic_compare_exchange_strong tells -0 from +0 in local memory"
about = "The specification gives the effect of the comparison as that of memcmp, so nothing is exchanged."
spec = "OpenCL C: The atomic_compare_exchange Functions"
tags = ["atomics", "signed-zero"]
build.options = "-cl-std=CL3.0"
requires.opencl = "3.0"

[[launch]]
kernel = "k"
global = [1]
args = [
  { buffer = "float", data = [0.0, -0.0] },
  { buffer = "int", data = [7], expect = [0] },
]
+++*/
kernel void k(global const float *zeros, global int *swapped) {
    local atomic_float object;
    atomic_init(&object, zeros[0]);
    float expected = zeros[1];
    *swapped = atomic_compare_exchange_strong_explicit(&object, &expected, 2.5f,
        memory_order_relaxed, memory_order_relaxed, memory_scope_work_group);
}
