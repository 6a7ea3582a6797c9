/*+++
title = "OpenCL C 3.0 has variadic macros"
about = "Earlier versions forbade them."
spec = "OpenCL C: Restrictions"
tags = ["version"]
requires.opencl = "3.0"
build.options = "-cl-std=CL3.0"

[[launch]]
kernel = "k"
global = [1]
args = [
  { buffer = "int", len = 1, expect = [9] },
]
+++*/
#define CALL(f, ...) f(__VA_ARGS__)

kernel void k(global int *out) {
    out[0] = CALL(clamp, 20, 1, 9);
}
