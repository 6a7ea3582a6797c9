/*+++
title = "normalize of a half vector whose length is no half gives a unit vector"
about = "The length overflows in half, so dividing by it gives zeros."
spec = "OpenCL C: Additional Requirements Beyond C99 TC2"
tags = ["half", "geometry"]
requires.extensions = ["cl_khr_fp16"]

[[launch]]
kernel = "k"
global = [1]
args = [
  { buffer = "half2", data = [49152, 49152], expect = [0.70703125, 0.70703125], tolerance = 0.01 },
]
+++*/
#pragma OPENCL EXTENSION cl_khr_fp16 : enable
kernel void k(global half2 *v) {
    *v = normalize(*v);
}
