/*+++
title = "Two units may each have a static sampler of one name"
about = "One clamps to the edge and the other to the border, so they differ left of the image."
spec = "OpenCL C: Samplers; OpenCL C: Storage-Class Specifiers"
tags = ["units", "static", "image"]
requires.opencl = "1.2"
requires.limits = { image_support = 1 }
build.via = "link"
build.units = ['''
static constant sampler_t s = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP | CLK_FILTER_NEAREST;

kernel void border(read_only image2d_t image, global float *out) {
    *out = read_imagef(image, s, (int2)(-1, 0)).x;
}
''']

[[launch]]
kernel = "k"
global = [1]
args = [
  { image = "float", size = [1, 1], data = [5, 0, 0, 1] },
  { buffer = "float", len = 1, expect = [5] },
]

[[launch]]
kernel = "border"
global = [1]
args = [
  { image = "float", size = [1, 1], data = [5, 0, 0, 1] },
  { buffer = "float", data = [9], expect = [0] },
]
+++*/
static constant sampler_t s =
    CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST;

kernel void k(read_only image2d_t image, global float *out) {
    *out = read_imagef(image, s, (int2)(-1, 0)).x;
}
