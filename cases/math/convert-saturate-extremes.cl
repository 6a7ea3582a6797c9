/*+++
title = "Saturating conversions clamp to the range of their type"
about = "With _sat, a value that is out of range becomes the nearest that the type has."
spec = "OpenCL C: Out-of-Range Behavior and Saturated Conversions"
tags = ["conversion"]

[[launch]]
kernel = "k"
global = [8]
local = [8]
args = [
  { buffer = "float", data = [3000000000.0, -3000000000.0, -inf, 2.5, -2.5, 2147483520.0, inf, 255.5] },
  { buffer = "int", len = 8, expect = [2147483647, -2147483648, -2147483648, 2, -2, 2147483520, 2147483647, 255] },
  { buffer = "int", len = 8, expect = [255, 0, 0, 2, 0, 255, 255, 255] },
  { buffer = "long", len = 8, expect = [3000000000, -3000000000, -9223372036854775808, 2, -3, 2147483520, 9223372036854775807, 255] },
]
+++*/
kernel void k(global const float *x, global int *a, global int *b, global long *c) {
    size_t i = get_global_id(0);
    a[i] = convert_int_sat(x[i]);
    b[i] = convert_uchar_sat_rte(x[i]);
    c[i] = convert_long_sat_rtn(x[i]);
}
