/*+++
title = "The border of a one-channel image has an alpha of one"
about = "For CL_R the border is (0, 0, 0, 1), and a pixel inside reads as (r, 0, 0, 1)."
spec = "OpenCL C: Determining the Border Color or Value"
tags = ["sampler", "channel-order"]
requires.limits = { image_support = 1 }
requires.opencl = "1.1"

[[launch]]
kernel = "k"
global = [2]
args = [
  { image = "float", size = [1, 1], data = [5], order = "r" },
  { sampler = "nearest", addressing = "clamp" },
  { buffer = "float4", len = 2, expect = [5, 0, 0, 1, 0, 0, 0, 1] },
]
+++*/
kernel void k(read_only image2d_t image, sampler_t s, global float4 *out) {
    int x = get_global_id(0);
    out[x] = read_imagef(image, s, (int2)(x, 0));
}
