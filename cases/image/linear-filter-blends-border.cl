/*+++
title = "A linear sampler at the edge blends the pixel with the border"
about = """
The left edge of the image is halfway between a white pixel and the transparent border. The \
precision of filtering is open, so the tolerance is wide."""
spec = "OpenCL C: Addressing and Filter Modes; OpenCL C: Determining the Border Color or Value"
tags = ["sampler"]
requires.limits = { image_support = 1 }

[[launch]]
kernel = "k"
global = [1]
args = [
  { image = "unorm_int8", size = [1, 1], data = [255, 255, 255, 255] },
  { sampler = "linear", addressing = "clamp" },
  { buffer = "float4", len = 1, expect = [0.5, 0.5, 0.5, 0.5], tolerance = 0.1 },
]
+++*/
kernel void k(read_only image2d_t image, sampler_t s, global float4 *out) {
    *out = read_imagef(image, s, (float2)(0.0f, 0.5f));
}
