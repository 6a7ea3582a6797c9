/*+++
title = "convert_uint_sat and convert_ulong_sat clamp at 2^32 and 2^64, and keep values above the signed range"
about = """
The largest value of each type is no float, so a clamp in float lets the next power of two \
through."""
spec = "OpenCL C: Out-of-Range Behavior and Saturated Conversions"
tags = ["conversion"]

[[launch]]
kernel = "k"
global = [1]
args = [
  { buffer = "float", data = ["0x1p32", "0x1.8p31", "0x1p64", "0x1.8p63", -1] },
  { buffer = "ulong", len = 5, expect = [4294967295, 3221225472, "0xffffffffffffffff", "0xc000000000000000", 0] },
]
+++*/
kernel void k(global const float *x, global ulong *out) {
    out[0] = convert_uint_sat(x[0]);
    out[1] = convert_uint_sat(x[1]);
    out[2] = convert_ulong_sat(x[2]);
    out[3] = convert_ulong_sat(x[3]);
    out[4] = convert_ulong_sat(x[4]);
}
