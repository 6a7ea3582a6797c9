/*+++
title = "normalize of a scalar NaN is NaN"
about = "Using sign for the scalar form gives 0 instead."
spec = "OpenCL C: Additional Requirements Beyond C99 TC2"
tags = ["geometry", "edge-case"]
requires.opencl = "1.1"

[[launch]]
kernel = "k"
global = [2]
args = [
  { buffer = "float", data = [nan, -4], expect = [nan, -1], ulp = 6 },
]
+++*/
kernel void k(global float *v) {
    size_t i = get_global_id(0);
    v[i] = normalize(v[i]);
}
