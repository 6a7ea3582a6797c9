/*+++
title = "length and distance of large vectors do not overflow on the way"
about = """
length and distance must be computed without overflow or undue loss of precision when the result \
is representable."""
spec = "OpenCL C: Additional Requirements Beyond C99 TC2; OpenCL C: Geometric Functions"
tags = ["geometry", "edge-case"]
refs = ["https://github.com/pocl/pocl/commit/826256794f21c70ed70aade551aeceef3e95d460"]
requires.opencl = "1.1"

[[launch]]
kernel = "k"
global = [1]
args = [
  { buffer = "float", data = [3.802951800684688e+30, 5.070602400912918e+30, 0.0, 0.0] },
  { buffer = "float", len = 4, expect = [6.338253001141147e+30, 6.338253001141147e+30, 6.338253001141147e+30, 3.802951800684688e+30], ulp = 16 },
]
+++*/
kernel void k(global const float *v, global float *out) {
    out[0] = length(vload2(0, v));
    out[1] = length(vload4(0, v));
    out[2] = distance(vload3(0, v), (float3)0);
    out[3] = length(v[0]);
}
