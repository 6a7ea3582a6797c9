/*+++
title = "A flag may be given twice"
about = "A conversion takes zero or more flags in any order."
spec = "OpenCL C: printf Format String"
tags = ["flags"]
requires.opencl = "1.2"

[[launch]]
kernel = "k"
global = [1]
args = [
  { value = "int", data = [3] },
]
stdout = "[3   ][+3  ][0003]\n"
+++*/
kernel void k(int n) {
    printf("[%--4d][%+-+4d][%004d]\n", n, n, n);
}
