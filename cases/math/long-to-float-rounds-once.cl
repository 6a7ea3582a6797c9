/*+++
title = "A long is rounded to float in one step"
about = """
2^60 + 2^36 + 1 is just above a halfway point. A detour through double lands on it and then \
rounds down."""
spec = "OpenCL C: Rounding Modes"
tags = ["conversion"]

[[launch]]
kernel = "k"
global = [1]
args = [
  { buffer = "long", data = [1152921573326323713, 9223372036854775807] },
  { buffer = "float", len = 4, expect = ["0x1.000002p60", "0x1p60", "-0x1.000002p60", "0x1.fffffep62"] },
]
+++*/
kernel void k(global const long *n, global float *out) {
    out[0] = convert_float_rte(n[0]);
    out[1] = convert_float_rtz(n[0]);
    out[2] = convert_float_rtn(-n[0]);
    out[3] = convert_float_rtz(n[1]);
}
