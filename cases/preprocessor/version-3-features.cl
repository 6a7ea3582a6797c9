/*+++
title = "OpenCL C 3.0 defines its version and the macro of a feature that the device has"
about = "A device with doubles must define both the feature macro and the extension macro."
spec = "OpenCL C: Preprocessor Directives and Macros; OpenCL C: Features"
tags = ["version", "extension"]
requires.opencl = "3.0"
requires.extensions = ["cl_khr_fp64"]
build.options = "-cl-std=CL3.0"

[[launch]]
kernel = "k"
global = [1]
args = [
  { buffer = "int", len = 3, expect = [300, 300, 1] },
]
+++*/
kernel void k(global int *out) {
    out[0] = __OPENCL_C_VERSION__;
    out[1] = CL_VERSION_3_0;
#if defined(__opencl_c_fp64) && defined(cl_khr_fp64)
    out[2] = 1;
#endif
}
