/*+++
title = "A two-channel integer image reads as (r, g, 0, 1)"
about = "Missing colours are 0 and a missing alpha is 1."
spec = "OpenCL C: Mapping Image Channels to Color Values Returned by read_image and Color Values Passed to write_image to Image Channels"
tags = ["channel-order"]
requires.limits = { image_support = 1 }

[[launch]]
kernel = "k"
global = [1]
args = [
  { image = "unsigned_int16", size = [2, 1], data = [1, 2, 60000, 4], order = "rg" },
  { sampler = "nearest" },
  { buffer = "uint4", len = 1, expect = [60000, 4, 0, 1] },
]
+++*/
kernel void k(read_only image2d_t image, sampler_t s, global uint4 *out) {
    *out = read_imageui(image, s, (int2)(1, 0));
}
