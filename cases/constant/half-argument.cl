/*+++
title = "vload_half reads normal, subnormal and infinite halves from constant memory"
about = """
half is a storage format on every device. Its conversion to float is exact, and a subnormal half \
must not be flushed to zero."""
spec = "OpenCL C: The half Data Type; OpenCL C: Vector Data Load and Store Functions"
tags = ["argument", "half"]

[[launch]]
kernel = "k"
global = [4]
args = [
  { buffer = "half", data = [-1.5, 65504, "0x1p-24", inf] },
  { buffer = "float", len = 4, expect = [-1.5, 65504, "0x1p-24", inf] },
]
+++*/
kernel void k(constant half *in, global float *out) {
    out[get_global_id(0)] = vload_half(get_global_id(0), in);
}
