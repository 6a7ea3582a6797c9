/*+++
title = "A saturating conversion turns NaN into zero"
about = """
OpenCL C 3.1 demands this. Earlier versions only say that NaN should become 0, and the \
conformance tests take any value, so it is a weakness."""
spec = "OpenCL C: Out-of-Range Behavior and Saturated Conversions"
tags = ["conversion", "weakness"]

[[launch]]
kernel = "k"
global = [1]
args = [
  { buffer = "float", data = [nan] },
  { buffer = "int", data = [7, 7], expect = [0, 0] },
  { buffer = "long", data = [7], expect = [0] },
]
+++*/
kernel void k(global const float *x, global int *narrow, global long *wide) {
    narrow[0] = convert_int_sat(*x);
    narrow[1] = convert_uchar_sat_rte(*x);
    *wide = convert_long_sat_rtn(*x);
}
