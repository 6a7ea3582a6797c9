/*+++
title = "A nearest sampler takes the floor of a negative coordinate"
about = "-0.5 lies in pixel -1, which is border. Truncation would make it pixel 0."
spec = "OpenCL C: Addressing and Filter Modes"
tags = ["sampler"]
requires.limits = { image_support = 1 }

[[launch]]
kernel = "k"
global = [2]
args = [
  { image = "float", size = [1, 1], data = [5, 0, 0, 1] },
  { sampler = "nearest", addressing = "clamp" },
  { buffer = "float", data = [-0.5, 0.5], expect = [0, 5] },
]
+++*/
kernel void k(read_only image2d_t image, sampler_t s, global float *v) {
    size_t i = get_global_id(0);
    v[i] = read_imagef(image, s, (float2)(v[i], 0.5f)).x;
}
