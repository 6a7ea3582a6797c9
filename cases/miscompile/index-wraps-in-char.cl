/*+++
title = "A signed char index that passes 127 goes on from -128"
about = """
The load is consecutive for eight work-items and then jumps back, so one vector load is wrong. \
The conversion goes through as_char."""
spec = "OpenCL C: Reinterpreting Data as Another Type"
tags = ["index", "vectoriser"]

[[launch]]
kernel = "k"
global = [16]
local = [16]
args = [
  { buffer = "int", data = { start = -128 }, len = 288 },
  { buffer = "int", len = 16, expect = [120, 121, 122, 123, 124, 125, 126, 127, -128, -127, -126, -125, -124, -123, -122, -121] },
  { value = "int", data = [120] },
]
+++*/
kernel void k(global const int *in, global int *out, int start) {
    int me = get_global_id(0);
    out[me] = in[128 + as_char((uchar)(me + start))];
}
