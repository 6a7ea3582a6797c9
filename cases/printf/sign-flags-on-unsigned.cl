/*+++
title = "The + and space flags add nothing to an unsigned conversion"
about = "They apply to signed conversions only."
spec = "OpenCL C: printf Format String"
tags = ["flags", "integer"]
requires.opencl = "1.2"

[[launch]]
kernel = "k"
global = [1]
args = [
  { value = "uint", data = [5] },
]
stdout = "[5][5][5]\n"
+++*/
kernel void k(uint n) {
    printf("[%+u][% x][%+o]\n", n, n, n);
}
