/*+++
title = "A linear sampler averages the four pixels around a corner"
about = """
The specification leaves the precision of filtering open, so the tolerance only tells a blend \
from a single pixel."""
spec = "OpenCL C: Addressing and Filter Modes"
tags = ["sampler"]
requires.limits = { image_support = 1 }

[[launch]]
kernel = "k"
global = [1]
args = [
  { image = "unorm_int8", size = [2, 2], data = [0, 0, 0, 1, 255, 0, 0, 1, 255, 0, 0, 1, 0, 0, 0, 1] },
  { sampler = "linear" },
  { buffer = "float", len = 1, expect = [0.5], tolerance = 0.1 },
]
+++*/
kernel void k(read_only image2d_t image, sampler_t s, global float *out) {
    *out = read_imagef(image, s, (float2)(1.0f, 1.0f)).x;
}
