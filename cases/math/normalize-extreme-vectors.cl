/*+++
title = "normalize copes with huge, tiny and infinite components"
about = """
It must not overflow or underflow on the way, and treats an infinite component as 1 and the \
others as 0."""
spec = "OpenCL C: Additional Requirements Beyond C99 TC2"
tags = ["geometry", "edge-case"]
requires.opencl = "1.1"

[[launch]]
kernel = "k"
global = [3]
args = [
  { buffer = "float2", data = ["0x3p100", "0x4p100", "0x3p-100", "0x4p-100", -inf, 5], expect = [0.6, 0.8, 0.6, 0.8, -1, 0], tolerance = 1e-05 },
]
+++*/
kernel void k(global float2 *v) {
    v[get_global_id(0)] = normalize(v[get_global_id(0)]);
}
