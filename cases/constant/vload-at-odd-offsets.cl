/*+++
title = "vloadn reads vectors from constant memory at the alignment of one element"
about = """
vloadn needs only the element's alignment, and vload3 steps by three. Byte n holds n in the \
argument, and the table holds ten times its index."""
spec = "OpenCL C: Vector Data Load and Store Functions"
tags = ["argument", "table", "vload"]
requires.opencl = "1.1"

[[launch]]
kernel = "k"
global = [1]
args = [
  { buffer = "uchar", len = 32, data = { start = 0 } },
  { value = "int", data = [1] },
  { buffer = "int", len = 8, expect = [5, 6, 7, 8, 40, 50, 60, 16] },
]
+++*/
constant short tens[8] = {0, 10, 20, 30, 40, 50, 60, 70};

kernel void k(constant uchar *bytes, int one, global int *out) {
    vstore4(convert_int4(vload4(one, bytes + one)), 0, out);
    vstore3(convert_int3(vload3(one, tens + one)), 0, out + 4);
    out[7] = vload16(0, bytes + one).sf;
}
