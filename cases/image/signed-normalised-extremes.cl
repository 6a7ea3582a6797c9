/*+++
title = "Both -128 and -127 of a signed normalised channel read as -1"
about = "These conversions, with those of 0 and 127, must be exact."
spec = "OpenCL C: Converting Normalized Integer Channel Data Types to Floating-point Values"
tags = ["conversion"]
requires.limits = { image_support = 1 }

[[launch]]
kernel = "k"
global = [1]
args = [
  { image = "snorm_int8", size = [1, 1], data = [-128, -127, 0, 127] },
  { sampler = "nearest" },
  { buffer = "float4", len = 1, expect = [-1, -1, 0, 1] },
]
+++*/
kernel void k(read_only image2d_t image, sampler_t s, global float4 *out) {
    *out = read_imagef(image, s, (int2)(0, 0));
}
