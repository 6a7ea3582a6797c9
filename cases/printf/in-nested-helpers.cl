/*+++
title = "printf works two calls below the kernel, in helpers that are not inlined"
about = """
Drivers pass the output buffer as a hidden argument, which each helper on the way must hand on."""
spec = "OpenCL C: printf"
tags = ["call"]
requires.opencl = "1.2"
build.option_sets = ["", "-cl-opt-disable"]

[[launch]]
kernel = "k"
global = [1]
args = [
  { value = "int", data = [4] },
]
stdout = "leaf 4\nleaf 5\n"
+++*/
__attribute__((noinline)) void leaf(int n) {
    printf("leaf %d\n", n);
}

__attribute__((noinline)) void branch(int n) {
    leaf(n);
    leaf(n + 1);
}

kernel void k(int n) {
    branch(n);
}
