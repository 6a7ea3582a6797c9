/*+++
title = "A device that lists cl_khr_fp64 defines its macro"
about = """
Portable programs test the macro before they use doubles, and silently lose precision without \
it."""
spec = "OpenCL C: Preprocessor Directives for Optional Extensions"
tags = ["extension", "double"]
requires.extensions = ["cl_khr_fp64"]

[[launch]]
kernel = "k"
global = [1]
args = [
  { buffer = "int", len = 1, expect = [1] },
]
+++*/
kernel void k(global int *out) {
#ifdef cl_khr_fp64
    out[0] = 1;
#endif
}
