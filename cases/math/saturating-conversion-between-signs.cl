/*+++
title = "Saturating conversions between signed and unsigned integers clamp at both ends"
about = "Each source is out of range for its target, mostly one of the same width."
spec = "OpenCL C: Out-of-Range Behavior and Saturated Conversions"
tags = ["conversion", "integer"]

[[launch]]
kernel = "k"
global = [1]
args = [
  { buffer = "long", data = [-1, 1099511627776] },
  { buffer = "ulong", len = 6, expect = [0, 9223372036854775807, 2147483647, 4294967295, 127, 0] },
]
+++*/
kernel void k(global const long *n, global ulong *out) {
    out[0] = convert_ulong_sat(n[0]);
    out[1] = convert_long_sat((ulong)n[0]);
    out[2] = convert_int_sat((uint)n[0]);
    out[3] = convert_uint_sat(n[1]);
    out[4] = convert_char_sat((ulong)n[0]);
    out[5] = convert_ushort_sat((char)n[0]);
}
