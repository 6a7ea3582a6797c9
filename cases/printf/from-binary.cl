/*+++
title = "A reloaded binary still has its formats and strings"
about = "Some drivers keep these in a table beside the code, which the binary has to carry."
spec = "OpenCL C: printf; OpenCL API: Creating Program Objects"
tags = ["binary", "forum-2010"]
requires.opencl = "1.2"
build.via = "binary"

[[launch]]
kernel = "k"
global = [1]
args = [
  { value = "int", data = [2] },
  { value = "int", data = [3] },
]
stdout = "sum of 2 and 3 is 5\n"
+++*/
kernel void k(int a, int b) {
    printf("%s of %d and %d is %d\n", "sum", a, b, a + b);
}
