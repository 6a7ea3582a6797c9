/*+++
title = "A static global variable inside a kernel keeps its value between launches"
about = """
Its symbol is named after the kernel, as a local array's is, yet it is initialised once and \
lasts as long as the program."""
spec = "OpenCL C: Storage-Class Specifiers; OpenCL C: Initialization"
tags = ["program-scope", "static"]
requires.opencl = "3.0"
requires.extensions = ["__opencl_c_program_scope_global_variables"]
build.options = "-cl-std=CL3.0"

[[launch]]
kernel = "k"
global = [1]
args = [
  { buffer = "int", len = 1, expect = [10] },
]

[[launch]]
kernel = "k"
global = [1]
args = [
  { buffer = "int", len = 1, expect = [11] },
]
+++*/
kernel void k(global int *out) {
    static global int calls = 10;
    out[0] = calls++;
}
