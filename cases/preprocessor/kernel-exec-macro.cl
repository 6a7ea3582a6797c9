/*+++
title = "The kernel_exec macro declares a kernel"
about = "The specification predefines it as the kernel qualifier with two hints."
spec = "OpenCL C: Preprocessor Directives and Macros"
tags = ["attribute"]

[[launch]]
kernel = "k"
global = [1]
args = [
  { buffer = "int", len = 1, expect = [3] },
]
+++*/
__kernel_exec(1, float4) void k(global int *out) {
    out[0] = 3;
}
