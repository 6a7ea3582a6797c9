/*+++
title = "Repeating and mirrored samplers wrap coordinates on both sides"
about = """
The four pixels hold 0 to 3, and each coordinate is the centre of a pixel in a neighbouring \
tile."""
spec = "OpenCL C: Addressing and Filter Modes"
tags = ["sampler"]
requires.limits = { image_support = 1 }
requires.opencl = "1.1"

[[launch]]
kernel = "k"
global = [3]
args = [
  { image = "float", size = [4, 1], data = [0, 0, 0, 1, 1, 0, 0, 1, 2, 0, 0, 1, 3, 0, 0, 1] },
  { sampler = "nearest", addressing = "repeat", normalized = true },
  { sampler = "nearest", addressing = "mirrored-repeat", normalized = true },
  { buffer = "float", data = [-0.125, 1.375, 2.125] },
  { buffer = "float2", len = 3, expect = [3, 0, 1, 2, 0, 0] },
]
+++*/
kernel void k(read_only image2d_t image, sampler_t repeat, sampler_t mirror,
              global const float *x, global float2 *out) {
    size_t i = get_global_id(0);
    float2 at = (float2)(x[i], 0.5f);
    out[i] = (float2)(read_imagef(image, repeat, at).x, read_imagef(image, mirror, at).x);
}
