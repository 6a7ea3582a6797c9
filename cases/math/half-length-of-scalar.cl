/*+++
title = "length and distance of scalar halves are not negative"
about = "The length of a scalar is its magnitude."
spec = "OpenCL C: Geometric Functions"
tags = ["half", "geometry"]
requires.extensions = ["cl_khr_fp16"]

[[launch]]
kernel = "k"
global = [1]
args = [
  { buffer = "half", data = [-3, 2], expect = [3, 5], ulp = 2 },
]
+++*/
#pragma OPENCL EXTENSION cl_khr_fp16 : enable
kernel void k(global half *v) {
    v[1] = distance(v[0], v[1]);
    v[0] = length(v[0]);
}
