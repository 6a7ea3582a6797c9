/*+++
title = "mad_sat of longs takes zero times a negative number as zero"
about = "The factors differ in their sign bits, and yet the product is not negative."
spec = "OpenCL C: Integer Functions"
tags = ["integer", "edge-case"]

[[launch]]
kernel = "k"
global = [2]
args = [
  { buffer = "long", data = [0, -9] },
  { buffer = "long", data = [-1, 0] },
  { buffer = "long", data = [0, 5], expect = [0, 5] },
]
+++*/
kernel void k(global const long *a, global const long *b, global long *c) {
    size_t i = get_global_id(0);
    c[i] = mad_sat(a[i], b[i], c[i]);
}
