/*+++
title = "ldexp scales a half vector by one int"
about = "The form with a scalar exponent is a function of its own in the library."
spec = "OpenCL C: Math Functions"
tags = ["half", "vector", "missing-symbol"]
requires.extensions = ["cl_khr_fp16"]

[[launch]]
kernel = "k"
global = [1]
args = [
  { buffer = "half4", data = [1, -2, 3, 0.5], expect = [4, -8, 12, 2] },
  { value = "int", data = [2] },
]
+++*/
#pragma OPENCL EXTENSION cl_khr_fp16 : enable
kernel void k(global half4 *v, int n) {
    *v = ldexp(*v, n);
}
