/*+++
title = "vstore_half rounds to subnormal halves, and away from zero when told"
about = """
2^-30 is below the least half, 2^-24, which it becomes when rounded outwards. Halves must not be \
flushed."""
spec = "OpenCL C: The half Data Type; OpenCL C: Vector Data Load and Store Functions"
tags = ["half", "conversion"]

[[launch]]
kernel = "k"
global = [1]
args = [
  { buffer = "float", data = ["0x1p-30", "0x3p-25", nan] },
  { buffer = "half", len = 4, expect = ["0x1p-24", "-0x1p-24", "0x1p-23", nan] },
]
+++*/
kernel void k(global const float *x, global half *out) {
    vstore_half_rtp(x[0], 0, out);
    vstore_half_rtn(-x[0], 1, out);
    vstore_half_rte(x[1], 2, out);
    vstore_half_rtz(x[2], 3, out);
}
