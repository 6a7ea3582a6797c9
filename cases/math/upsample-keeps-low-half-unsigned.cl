/*+++
title = "upsample joins a signed high half and an unsigned low half"
about = "The low half must not be sign-extended over the high one."
spec = "OpenCL C: Integer Functions"
tags = ["integer"]

[[launch]]
kernel = "k"
global = [1]
args = [
  { buffer = "int", data = [1, -1] },
  { buffer = "long", len = 4, expect = [511, 131071, 8589934591, -4294967295] },
]
+++*/
kernel void k(global const int *n, global long *out) {
    out[0] = upsample((char)n[0], (uchar)n[1]);
    out[1] = upsample((short)n[0], (ushort)n[1]);
    out[2] = upsample(n[0], (uint)n[1]);
    out[3] = upsample(n[1], (uint)n[0]);
}
