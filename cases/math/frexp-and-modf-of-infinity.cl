/*+++
title = "frexp and modf take an infinity apart as prescribed"
about = "frexp returns it with an exponent of 0, and modf returns a zero and stores it."
spec = "OpenCL C: Additional Requirements Beyond C99 TC2; OpenCL C: Changes to C99 TC2 Behavior"
tags = ["edge-case"]

[[launch]]
kernel = "k"
global = [1]
args = [
  { buffer = "float", data = [-inf] },
  { buffer = "float", len = 4, expect = [-inf, 0, 0, -inf] },
]
+++*/
kernel void k(global const float *x, global float *out) {
    int exponent = 9;
    float whole = 9.0f;
    out[0] = frexp(x[0], &exponent);
    out[1] = exponent;
    out[2] = modf(x[0], &whole);
    out[3] = whole;
}
