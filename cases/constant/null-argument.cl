/*+++
title = "A constant argument may be a null pointer"
about = """
clSetKernelArg allows a null buffer for a pointer to global or constant memory. The kernel falls \
back to -1 without one."""
spec = "OpenCL API: Setting Kernel Arguments"
tags = ["argument", "null"]

[[launch]]
kernel = "k"
global = [1]
args = [
  { null = true },
  { buffer = "int", len = 1, expect = [-1] },
]

[[launch]]
kernel = "k"
global = [1]
args = [
  { buffer = "int", data = [8] },
  { buffer = "int", len = 1, expect = [8] },
]
+++*/
kernel void k(constant int *optional, global int *out) {
    out[0] = optional ? optional[0] : -1;
}
