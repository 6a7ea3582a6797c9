/*+++
title = "A program's static sqrtf and fabsf are the ones called"
about = """
OpenCL C has no such functions. An optimiser that knows the C library by name must not put its \
own results in their place."""
spec = "C99 §7.1.3 Reserved identifiers; OpenCL C: Restrictions"
tags = ["names", "static"]
requires.opencl = "1.2"

[[launch]]
kernel = "k"
global = [1]
args = [
  { buffer = "float", data = [-4, 0], expect = [-8, 17] },
]
+++*/
static __attribute__((noinline)) float fabsf(float x) {
    return 2.0f * x;
}

static __attribute__((noinline)) float sqrtf(float x) {
    return x + 1.0f;
}

kernel void k(global float *v) {
    v[0] = fabsf(v[0]);
    v[1] = sqrtf(16.0f);
}
