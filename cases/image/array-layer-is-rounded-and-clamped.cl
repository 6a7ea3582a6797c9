/*+++
title = "The layer of an image array is rounded to nearest and clamped"
about = "The three layers hold 10, 20 and 30. No coordinate is a halfway case."
spec = "OpenCL C: Selecting an Image From an Image Array"
tags = ["array"]
requires.limits = { image_support = 1 }
requires.opencl = "1.2"

[[launch]]
kernel = "k"
global = [4]
args = [
  { image = "float", size = [1, 1, 3], data = [10, 0, 0, 1, 20, 0, 0, 1, 30, 0, 0, 1], kind = "2d-array" },
  { sampler = "nearest" },
  { buffer = "float", data = [-2, 0.75, 1.25, 9], expect = [10, 20, 20, 30] },
]
+++*/
kernel void k(read_only image2d_array_t image, sampler_t s, global float *v) {
    size_t i = get_global_id(0);
    v[i] = read_imagef(image, s, (float4)(0.5f, 0.5f, v[i], 0.0f)).x;
}
