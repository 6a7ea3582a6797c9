/*+++
title = "remquo by zero or of an infinity gives NaN and a quotient of 0"
about = "The specification prescribes both results."
spec = "OpenCL C: Additional Requirements Beyond C99 TC2"
tags = ["edge-case"]

[[launch]]
kernel = "k"
global = [2]
args = [
  { buffer = "float", data = [5, inf], expect = [nan, nan] },
  { buffer = "float", data = [0, 2] },
  { buffer = "int", data = [9, 9], expect = [0, 0] },
]
+++*/
kernel void k(global float *x, global const float *y, global int *quotient) {
    size_t i = get_global_id(0);
    x[i] = remquo(x[i], y[i], quotient + i);
}
