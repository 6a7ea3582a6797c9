/*+++
title = "sin is within 4 ulp for huge arguments"
about = """
The bound holds over the whole range, which needs many digits of pi. One more ulp allows for the \
rounding of the expected values."""
spec = "OpenCL C: Relative Error as ULPs"
tags = ["accuracy"]

[[launch]]
kernel = "k"
global = [3]
args = [
  { buffer = "float", data = ["0x1p30", "0x1p70", "0x1p127"], expect = [-0.617326415, -0.998179402, 0.623385513], ulp = 5 },
]
+++*/
kernel void k(global float *v) {
    v[get_global_id(0)] = sin(v[get_global_id(0)]);
}
