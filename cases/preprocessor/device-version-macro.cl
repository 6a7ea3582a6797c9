/*+++
title = "__OPENCL_VERSION__ is defined, and is at least 120 on a 1.2 device"
about = "It describes the device, so a lower -cl-std does not lower it."
spec = "OpenCL C: Preprocessor Directives and Macros"
tags = ["version"]
requires.opencl = "1.2"
build.options = "-cl-std=CL1.1"

[[launch]]
kernel = "k"
global = [1]
args = [
  { buffer = "int", len = 1, expect = [1] },
]
+++*/
kernel void k(global int *out) {
    out[0] = __OPENCL_VERSION__ >= 120;
}
