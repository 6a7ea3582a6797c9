/*+++
title = "A layer coordinate halfway between two layers selects the even one"
about = "The layer is rint of the coordinate. The four layers hold 10, 20, 30 and 40."
spec = "OpenCL C: Selecting an Image From an Image Array"
tags = ["array", "edge-case"]
requires.limits = { image_support = 1 }
requires.opencl = "1.2"

[[launch]]
kernel = "k"
global = [3]
args = [
  { image = "float", size = [1, 1, 4], data = [10, 0, 0, 1, 20, 0, 0, 1, 30, 0, 0, 1, 40, 0, 0, 1], kind = "2d-array" },
  { sampler = "nearest" },
  { buffer = "float", data = [0.5, 1.5, 2.5], expect = [10, 30, 30] },
]
+++*/
kernel void k(read_only image2d_array_t image, sampler_t s, global float *v) {
    size_t i = get_global_id(0);
    v[i] = read_imagef(image, s, (float4)(0.5f, 0.5f, v[i], 0.0f)).x;
}
