/*+++
title = "An image with one half channel is read"
about = "One-channel images often have conversion code of their own, which may lack half."
spec = "OpenCL C: Conversion Rules for Half-Precision Floating-Point Channel Data Type"
tags = ["half", "channel-order"]
requires.limits = { image_support = 1 }

[[launch]]
kernel = "k"
global = [2]
args = [
  { image = "half_float", size = [2, 1], data = [0.75, -6], order = "r" },
  { sampler = "nearest" },
  { buffer = "float", len = 2, expect = [0.75, -6] },
]
+++*/
kernel void k(read_only image2d_t image, sampler_t s, global float *out) {
    int i = get_global_id(0);
    out[i] = read_imagef(image, s, (int2)(i, 0)).x;
}
