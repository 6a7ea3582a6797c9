/*+++
title = "mad_sat, mul_hi and abs_diff are right at the ends of long"
about = """
These need more than 64 bits on the way. The second product overflows, and the addend brings it \
back into range."""
spec = "OpenCL C: Integer Functions"
tags = ["integer", "edge-case"]

[[launch]]
kernel = "k"
global = [1]
args = [
  { buffer = "long", data = [-9223372036854775808, 9223372036854775807, 2, -1] },
  { buffer = "long", len = 5, expect = [9223372036854775807, 9223372036854775806, 4611686018427387904, -1, -1] },
]
+++*/
kernel void k(global const long *in, global long *out) {
    long low = in[0], high = in[1], two = in[2], minus = in[3];
    out[0] = mad_sat(low, minus, two);
    out[1] = mad_sat(high, two, low);
    out[2] = mul_hi(low, low);
    out[3] = as_long(abs_diff(low, high));
    out[4] = hadd(low, high);
}
