/*+++
title = "The largest int coordinate is clamped to the right edge"
about = "A driver that converts it to float and back overflows, and reads the left edge."
spec = "OpenCL C: Addressing and Filter Modes"
tags = ["sampler", "limit"]
requires.limits = { image_support = 1 }

[[launch]]
kernel = "k"
global = [3]
args = [
  { image = "float", size = [2, 1], data = [1, 0, 0, 1, 2, 0, 0, 1] },
  { sampler = "nearest" },
  { buffer = "int", data = [2147483647, 1000, -1000], expect = [2, 2, 1] },
]
+++*/
kernel void k(read_only image2d_t image, sampler_t s, global int *v) {
    size_t i = get_global_id(0);
    v[i] = read_imagef(image, s, (int2)(v[i], 0)).x;
}
