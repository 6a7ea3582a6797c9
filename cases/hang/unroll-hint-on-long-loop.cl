/*+++
title = "An unroll hint on a loop of 2048 trips builds promptly"
about = "The hint may be ignored, and should not stall the compiler, though no clause bounds the time of a build."
spec = "OpenCL C: Specifying Attribute for Unrolling Loops"
tags = ["build-time", "loop", "weakness"]
refs = ["https://github.com/ROCm/legacy-rocm-build/issues/352"]
requires.opencl = "3.0"
build.options = "-cl-std=CL3.0"

[[launch]]
kernel = "k"
global = [1]
local = [1]
args = [
  { buffer = "uint", data = [1], expect = [3627239732] },
]
+++*/
kernel void k(global uint *v) {
    uint x = v[0];
    __attribute__((opencl_unroll_hint(32)))
    for (uint i = 0; i < 2048; i++) x = (x ^ x >> 7) * 5 + i;
    v[0] = x;
}
