/*+++
title = "The arms of a branch may read one image with different samplers"
about = "An optimiser may merge the two reads into one, whose sampler is then no constant."
spec = "OpenCL C: Samplers"
tags = ["sampler", "branch"]
requires.limits = { image_support = 1 }

[[launch]]
kernel = "k"
global = [2]
args = [
  { image = "float", size = [2, 1], data = [1, 0, 0, 1, 2, 0, 0, 1] },
  { buffer = "float", data = [1, -1], expect = [0, 2] },
]
+++*/
constant sampler_t border = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP | CLK_FILTER_NEAREST;
constant sampler_t edge = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST;

kernel void k(read_only image2d_t image, global float *v) {
    size_t i = get_global_id(0);
    float4 pixel;
    if (v[i] > 0) pixel = read_imagef(image, border, (int2)(5, 0));
    else pixel = read_imagef(image, edge, (int2)(5, 0));
    v[i] = pixel.x;
}
