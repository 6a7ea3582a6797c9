/*+++
title = "normalize of a zero vector is a zero vector"
about = "normalize returns its argument when all its elements are zero."
spec = "OpenCL C: Additional Requirements Beyond C99 TC2; OpenCL C: Geometric Functions"
tags = ["geometry", "edge-case"]
refs = ["https://github.com/intel/llvm/issues/788"]
requires.opencl = "1.1"

[[launch]]
kernel = "k"
global = [8]
args = [
  { buffer = "float", data = [5.0], len = 8, expect = [0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0] },
]
+++*/
kernel void k(global float *out) {
    float3 none = (float3)(0.0f);
    out[get_global_id(0)] = fmax(dot(normalize(none), (float3)(1, 2, 3)), -1.0f);
}
