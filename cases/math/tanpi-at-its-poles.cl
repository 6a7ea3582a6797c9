/*+++
title = "tanpi of a half is an infinity whose sign alternates"
about = "Multiplying by pi first gives a large finite number instead."
spec = "OpenCL C: Additional Requirements Beyond C99 TC2"
tags = ["edge-case"]

[[launch]]
kernel = "k"
global = [3]
args = [
  { buffer = "float", data = [0.5, 1.5, 2.5], expect = [inf, -inf, inf] },
]
+++*/
kernel void k(global float *v) {
    v[get_global_id(0)] = tanpi(v[get_global_id(0)]);
}
