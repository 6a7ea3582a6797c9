/*+++
title = "An image with one half channel is written"
about = "Both values are exact in half, so the rounding mode does not matter."
spec = "OpenCL C: Conversion Rules for Half-Precision Floating-Point Channel Data Type"
tags = ["half", "write"]
requires.limits = { image_support = 1 }

[[launch]]
kernel = "k"
global = [2]
args = [
  { buffer = "float", data = [0.75, -6] },
  { image = "half_float", size = [2, 1], expect = [0.75, -6], order = "r" },
]
+++*/
kernel void k(global const float *v, write_only image2d_t image) {
    int i = get_global_id(0);
    write_imagef(image, (int2)(i, 0), (float4)(v[i]));
}
