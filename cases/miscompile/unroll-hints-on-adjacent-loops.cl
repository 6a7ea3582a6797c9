/*+++
title = "A for loop and the do loop after it may both have opencl_unroll_hint"
about = "The attribute is a hint, which changes neither the result nor whether the program builds."
spec = "OpenCL C: Specifying Attribute for Unrolling Loops"
tags = ["attribute", "loop"]
build.options = "-cl-std=CL3.0"
requires.opencl = "3.0"

[[launch]]
kernel = "k"
global = [1]
args = [
  { buffer = "int", data = [7], expect = [41] },
]
+++*/
kernel void k(global int *v) {
    int sum = 0;
    __attribute__((opencl_unroll_hint(2)))
    for (int i = 0; i < *v; i++) sum += i;
    __attribute__((opencl_unroll_hint(2)))
    do sum += 5; while (sum < 40);
    *v = sum;
}
