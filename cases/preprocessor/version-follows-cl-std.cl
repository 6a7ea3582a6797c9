/*+++
title = "-cl-std=CL1.2 sets __OPENCL_C_VERSION__ and the version macros"
about = "Programs choose their code by these, whatever the device's own version."
spec = "OpenCL C: Preprocessor Directives and Macros"
tags = ["version"]
requires.opencl = "1.2"
build.options = "-cl-std=CL1.2"

[[launch]]
kernel = "k"
global = [1]
args = [
  { buffer = "int", len = 4, expect = [120, 100, 110, 120] },
]
+++*/
kernel void k(global int *out) {
    out[0] = __OPENCL_C_VERSION__;
    out[1] = CL_VERSION_1_0;
    out[2] = CL_VERSION_1_1;
    out[3] = CL_VERSION_1_2;
}
