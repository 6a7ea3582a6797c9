/*+++
title = "vloada_half3 steps through constant memory by four halves"
about = """
vload_half3 reads at three times its offset and vloada_half3 at four times. Element n holds n."""
spec = "OpenCL C: Vector Data Load and Store Functions"
tags = ["argument", "half", "vload"]
requires.opencl = "1.1"

[[launch]]
kernel = "k"
global = [1]
args = [
  { buffer = "half", data = [0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11] },
  { value = "int", data = [2] },
  { buffer = "float", len = 6, expect = [6, 7, 8, 8, 9, 10] },
]
+++*/
kernel void k(constant half *in, int at, global float *out) {
    vstore3(vload_half3(at, in), 0, out);
    vstore3(vloada_half3(at, in), 1, out);
}
