/*+++
title = "normalize of a vector with a NaN is all NaN, also beside an infinity or a zero"
about = "The special paths for infinite and zero components must not hide the NaN."
spec = "OpenCL C: Additional Requirements Beyond C99 TC2"
tags = ["geometry", "edge-case"]
requires.opencl = "1.1"

[[launch]]
kernel = "k"
global = [2]
args = [
  { buffer = "float2", data = [inf, nan, 0, nan], expect = [nan, nan, nan, nan] },
]
+++*/
kernel void k(global float2 *v) {
    size_t i = get_global_id(0);
    v[i] = normalize(v[i]);
}
