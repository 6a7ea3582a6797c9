/*+++
title = "nan returns a quiet NaN for a small code"
about = """
The first bit of the significand tells a quiet NaN from a signalling one. It must be the same as \
in NAN, which is quiet."""
spec = "OpenCL C: Math Functions"
tags = ["edge-case"]

[[launch]]
kernel = "k"
global = [3]
args = [
  { buffer = "uint", data = [0, 1, 1000], expect = [0, 0, 0] },
]
+++*/
kernel void k(global uint *v) {
    size_t i = get_global_id(0);
    v[i] = (as_uint(nan(v[i])) ^ as_uint(NAN)) & 0x7fc00000;
}
