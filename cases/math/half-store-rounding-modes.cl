/*+++
title = "vstore_half rounds in each direction, also past the largest half"
about = """
1 + 2^-11 lies halfway between two halves. 70000 becomes infinity only when rounded to nearest \
or upwards."""
spec = "OpenCL C: Vector Data Load and Store Functions"
tags = ["half", "conversion"]
requires.opencl = "1.1"

[[launch]]
kernel = "k"
global = [2]
args = [
  { buffer = "float", data = [1.00048828125, 70000] },
  { buffer = "half", len = 8, expect = [1, 1, 1.0009765625, 1, inf, 65504, inf, 65504] },
]
+++*/
kernel void k(global const float *in, global half *out) {
    size_t i = get_global_id(0);
    vstore_half_rte(in[i], 4 * i + 0, out);
    vstore_half_rtz(in[i], 4 * i + 1, out);
    vstore_half_rtp(in[i], 4 * i + 2, out);
    vstore_half_rtn(in[i], 4 * i + 3, out);
}
