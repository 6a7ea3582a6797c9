/*+++
title = "vstore_half rounds a double once"
about = """
1 + 2^-11 + 2^-40 is just above a halfway point. A detour through float lands on it and then \
rounds down."""
spec = "OpenCL C: Vector Data Load and Store Functions"
tags = ["half", "double", "conversion"]
requires.extensions = ["cl_khr_fp64"]

[[launch]]
kernel = "k"
global = [1]
args = [
  { buffer = "double", data = ["0x1.0020000001p0"] },
  { buffer = "half", len = 1, expect = [1.0009765625] },
]
+++*/
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
kernel void k(global const double *in, global half *out) {
    vstore_half_rte(in[0], 0, out);
}
