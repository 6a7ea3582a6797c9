/*+++
title = "write_imageh stores a half colour"
about = "The image has half channels, so nothing needs converting."
spec = "OpenCL C: Built-in Image Write Functions"
tags = ["half", "write"]
requires.limits = { image_support = 1 }
requires.extensions = ["cl_khr_fp16"]

[[launch]]
kernel = "k"
global = [1]
args = [
  { buffer = "half4", data = [1, -2, 0.5, 3] },
  { image = "half_float", size = [1, 1], expect = [1, -2, 0.5, 3] },
]
+++*/
#pragma OPENCL EXTENSION cl_khr_fp16 : enable
kernel void k(global const half4 *colour, write_only image2d_t image) {
    write_imageh(image, (int2)(0, 0), *colour);
}
