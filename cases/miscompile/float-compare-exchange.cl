/*+++
title = "atomic_compare_exchange_strong replaces a float that has the expected value"
about = """
atomic_float has compare-and-exchange in the core language, although many targets have it only for \
integers."""
spec = "OpenCL C: The atomic_compare_exchange Functions"
tags = ["atomics", "float"]
build.options = "-cl-std=CL3.0"
requires.opencl = "3.0"

[[launch]]
kernel = "k"
global = [1]
args = [
  { buffer = "float", data = [1.5], expect = [2.5] },
  { buffer = "float", data = [1.5], expect = [1.5] },
  { buffer = "int", data = [7], expect = [1] },
]
+++*/
kernel void k(global atomic_float *object, global float *expected, global int *swapped) {
    float seen = *expected;
    *swapped = atomic_compare_exchange_strong_explicit(object, &seen, 2.5f,
        memory_order_relaxed, memory_order_relaxed, memory_scope_work_group);
    *expected = seen;
}
