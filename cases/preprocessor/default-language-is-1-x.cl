/*+++
title = "Without -cl-std a program is compiled as OpenCL C 1.x"
about = "The default is the highest 1.x version of the device, also on one that has 2.0 or 3.0."
spec = "OpenCL C: Preprocessor Directives and Macros; OpenCL API: Options Controlling the OpenCL C Version"
tags = ["version"]
requires.opencl = "1.2"

[[launch]]
kernel = "k"
global = [1]
args = [
  { buffer = "int", len = 1, expect = [120] },
]
+++*/
kernel void k(global int *out) {
    out[0] = __OPENCL_C_VERSION__;
}
