/*+++
title = "A sampler with normalised coordinates does not scale the layer of an image array"
about = "The four layers hold 10, 20, 30 and 40."
spec = "OpenCL C: Image Coordinates; OpenCL C: Selecting an Image From an Image Array"
tags = ["array", "sampler"]
requires.limits = { image_support = 1 }
requires.opencl = "1.2"

[[launch]]
kernel = "k"
global = [3]
args = [
  { image = "float", size = [1, 1, 4], data = [10, 0, 0, 1, 20, 0, 0, 1, 30, 0, 0, 1, 40, 0, 0, 1], kind = "2d-array" },
  { sampler = "nearest", normalized = true },
  { buffer = "float", data = [0, 1, 2], expect = [10, 20, 30] },
]
+++*/
kernel void k(read_only image2d_array_t image, sampler_t s, global float *v) {
    size_t i = get_global_id(0);
    v[i] = read_imagef(image, s, (float4)(0.5f, 0.5f, v[i], 0.0f)).x;
}
