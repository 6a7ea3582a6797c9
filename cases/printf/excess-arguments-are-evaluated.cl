/*+++
title = "An argument that the format does not use still has its side effect"
about = "Excess arguments are evaluated as always, so the counter rises twice."
spec = "OpenCL C: printf"
tags = ["call"]
requires.opencl = "1.2"

[[launch]]
kernel = "k"
global = [1]
args = [
  { buffer = "int", data = [5, 0], expect = [5, 2] },
]
stdout = "first 5\nplain\n"
+++*/
kernel void k(global int *v) {
    printf("first %d\n", v[0], v[1]++);
    printf("plain\n", v[1]++);
}
