/*+++
title = "A half4 is printed with the h modifier"
about = """
With a vector specifier, h selects half lanes for a floating-point conversion, and they are not \
promoted."""
spec = "OpenCL C: printf Format String"
tags = ["vector", "half"]
requires.opencl = "1.2"
requires.extensions = ["cl_khr_fp16"]

[[launch]]
kernel = "k"
global = [1]
args = [
  { buffer = "half", data = [1.5, -2, 0.25, 8] },
]
stdout = "1.50,-2.00,0.25,8.00\n"
+++*/
#pragma OPENCL EXTENSION cl_khr_fp16 : enable
kernel void k(global const half4 *in) {
    printf("%.2v4hf\n", in[0]);
}
