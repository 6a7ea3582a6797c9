/*+++
title = "A sampler declared in the program survives the binary round trip and a helper call"
about = "Coordinates left and right of the image clamp to its edge pixels."
spec = "OpenCL C: Samplers; OpenCL API: Creating Program Objects"
tags = ["sampler", "binary"]
requires.limits = { image_support = 1 }
build.via = "binary"

[[launch]]
kernel = "k"
global = [4]
args = [
  { image = "float", size = [2, 1], data = [3, 0, 0, 1, 8, 0, 0, 1] },
  { buffer = "float", len = 4, expect = [3, 3, 8, 8] },
]
+++*/
constant sampler_t edge =
    CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST;

float red(read_only image2d_t image, sampler_t s, int x) {
    return read_imagef(image, s, (int2)(x, 0)).x;
}

kernel void k(read_only image2d_t image, global float *out) {
    int x = get_global_id(0);
    out[x] = red(image, edge, x - 1);
}
