/*+++
title = "convert_float rounds a large integer in each of the four directions"
about = "2^24 + 3 lies halfway between two floats, and the largest uint just below 2^32."
spec = "OpenCL C: Rounding Modes"
tags = ["conversion"]

[[launch]]
kernel = "k"
global = [2]
args = [
  { buffer = "uint", data = [16777219, 4294967295] },
  { buffer = "float4", len = 2, expect = [16777220, 16777218, 16777220, 16777218, 4294967296, 4294967040, 4294967296, 4294967040] },
]
+++*/
kernel void k(global const uint *in, global float4 *out) {
    uint n = in[get_global_id(0)];
    out[get_global_id(0)] = (float4)(convert_float_rte(n), convert_float_rtz(n),
                                     convert_float_rtp(n), convert_float_rtn(n));
}
