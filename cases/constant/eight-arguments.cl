/*+++
title = "Eight constant arguments of different types each reach their own buffer"
about = """
Eight is the least that a device of the full profile must take. Buffer n holds n, and the result \
lists them as digits."""
spec = "OpenCL API: Querying Devices; OpenCL C: __constant"
tags = ["argument", "limit"]
requires.limits = { max_constant_args = 8 }

[[launch]]
kernel = "k"
global = [1]
args = [
  { buffer = "char", data = [1] },
  { buffer = "short", data = [2] },
  { buffer = "int", data = [3] },
  { buffer = "float", data = [4] },
  { buffer = "uchar4", data = [0, 0, 0, 5] },
  { buffer = "ushort2", data = [0, 6] },
  { buffer = "uint", data = [7] },
  { buffer = "float4", data = [0, 0, 8, 0] },
  { buffer = "int", len = 1, expect = [12345678] },
]
+++*/
kernel void k(constant char *a, constant short *b, constant int *c, constant float *d,
              constant uchar4 *e, constant ushort2 *f, constant uint *g, constant float4 *h,
              global int *out) {
    int digits[8] = {*a, *b, *c, (int)*d, e[0].w, f[0].y, *g, (int)h[0].z};
    int number = 0;
    for (int i = 0; i < 8; i++) number = number * 10 + digits[i];
    out[0] = number;
}
