/*+++
title = "A reloaded binary initialises its program-scope variables"
about = """
A program built from its own binary behaves like the one built from source: the variable starts \
at 22 and keeps its increment for the second launch."""
spec = "OpenCL API: Creating Program Objects; OpenCL C: Initialization"
tags = ["binary", "program-scope"]
refs = ["https://github.com/pocl/pocl/issues/1582"]
requires.opencl = "3.0"
requires.extensions = ["__opencl_c_program_scope_global_variables"]
build.options = "-cl-std=CL3.0"
build.via = "binary"

[[launch]]
kernel = "k"
global = [1]
args = [
  { buffer = "int", len = 1, expect = [22] },
]

[[launch]]
kernel = "k"
global = [1]
args = [
  { buffer = "int", len = 1, expect = [23] },
]
+++*/
global int seed[2] = {11, 22};

kernel void k(global int *out) {
    out[0] = seed[1]++;
}
