/*+++
title = "Under -cl-std=CL1.1 a program may define its own popcount"
about = "The built-in came with 1.2, and older programs bring their own."
spec = "OpenCL API: Options Controlling the OpenCL C Version; OpenCL C: Integer Functions"
tags = ["version", "names"]
requires.opencl = "1.2"
build.options = "-cl-std=CL1.1"

[[launch]]
kernel = "k"
global = [1]
args = [
  { buffer = "uint", data = [7], expect = [3] },
]
+++*/
uint popcount(uint x) {
    uint n = 0;
    for (; x; x >>= 1) n += x & 1;
    return n;
}

kernel void k(global uint *v) {
    v[0] = popcount(v[0]);
}
