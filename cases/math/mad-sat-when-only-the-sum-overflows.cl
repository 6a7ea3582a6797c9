/*+++
title = "mad_sat of uints saturates when the product fits and the sum does not"
about = """
Testing only the high half of the product lets the addition wrap. The group is large enough for a \
driver's vector code."""
spec = "OpenCL C: Integer Functions"
tags = ["integer", "edge-case"]

[[launch]]
kernel = "k"
global = [32]
local = [32]
args = [
  { buffer = "uint", len = 32, data = [1, 65536] },
  { buffer = "uint", len = 32, data = [1, 32768] },
  { buffer = "uint", len = 32, data = [4294967295, 2147483653], expect = { repeat = [4294967295] } },
]
+++*/
kernel void k(global const uint *a, global const uint *b, global uint *c) {
    size_t i = get_global_id(0);
    c[i] = mad_sat(a[i], b[i], c[i]);
}
