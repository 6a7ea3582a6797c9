/*+++
title = "A read outside an RGBA image with CLK_ADDRESS_CLAMP gives transparent black"
about = "The border applies on all four sides. Only the last coordinate is inside."
spec = "OpenCL C: Determining the Border Color or Value"
tags = ["sampler"]
requires.limits = { image_support = 1 }

[[launch]]
kernel = "k"
global = [5]
args = [
  { image = "float", size = [1, 1], data = [1, 2, 3, 4] },
  { sampler = "nearest", addressing = "clamp" },
  { buffer = "int2", data = [-1, 0, 1, 0, 0, -1, 0, 1, 0, 0] },
  { buffer = "float4", len = 5, expect = [0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1, 2, 3, 4] },
]
+++*/
kernel void k(read_only image2d_t image, sampler_t s, global const int2 *at, global float4 *out) {
    size_t i = get_global_id(0);
    out[i] = read_imagef(image, s, at[i]);
}
