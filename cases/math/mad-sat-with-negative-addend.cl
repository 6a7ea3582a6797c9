/*+++
title = "mad_sat of ints adds a small negative number without saturating"
about = """
All of the results are far from the limits of int. The group is large enough for a driver's vector \
code."""
spec = "OpenCL C: Integer Functions"
tags = ["integer"]

[[launch]]
kernel = "k"
global = [48]
local = [48]
args = [
  { buffer = "int", len = 48, data = [0, 2, -7] },
  { buffer = "int", len = 48, data = [0, 3, 0] },
  { buffer = "int", len = 48, data = [-1, -10, -5], expect = { repeat = [-1, -4, -5] } },
]
+++*/
kernel void k(global const int *a, global const int *b, global int *c) {
    size_t i = get_global_id(0);
    c[i] = mad_sat(a[i], b[i], c[i]);
}
