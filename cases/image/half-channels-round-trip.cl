/*+++
title = "Half channels are read exactly and written back"
about = "The values are exact in half, before and after the negation."
spec = "OpenCL C: Conversion Rules for Half-Precision Floating-Point Channel Data Type"
tags = ["half", "write"]
requires.limits = { image_support = 1 }
requires.opencl = "1.2"

[[launch]]
kernel = "k"
global = [1, 1]
args = [
  { image = "half_float", size = [1, 1], data = [1.5, -65504, 6.103515625e-05, 0.25] },
  { image = "half_float", size = [1, 1], expect = [-1.5, 65504, -6.103515625e-05, -0.25] },
]
+++*/
kernel void k(read_only image2d_t from, write_only image2d_t to) {
    write_imagef(to, (int2)(0, 0), -read_imagef(from, (int2)(0, 0)));
}
