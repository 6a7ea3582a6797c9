/*+++
title = "An image and a sampler pass to a function in another unit"
about = "Opaque types are the same type in every unit. The helper reads the second pixel."
spec = "OpenCL API: Separate Compilation and Linking of Programs; OpenCL C: Image Read and Write Functions"
tags = ["units", "image"]
requires.opencl = "1.2"
requires.limits = { image_support = 1 }
build.via = "link"
build.units = ['''
float4 second(read_only image2d_t image, sampler_t s) {
    return read_imagef(image, s, (int2)(1, 0));
}
''']

[[launch]]
kernel = "k"
global = [1]
args = [
  { image = "float", size = [2, 1], data = [1, 2, 3, 4, 5, 6, 7, 8] },
  { sampler = "nearest" },
  { buffer = "float4", len = 1, expect = [5, 6, 7, 8] },
]
+++*/
float4 second(read_only image2d_t image, sampler_t s);

kernel void k(read_only image2d_t image, sampler_t s, global float4 *out) {
    out[0] = second(image, s);
}
