/*+++
title = "Text before and after a vector conversion is printed"
about = """
Ordinary characters are copied unchanged wherever they stand. Some drivers lose those before a \
vector."""
spec = "OpenCL C: printf Format String"
tags = ["vector"]
requires.opencl = "1.2"

[[launch]]
kernel = "k"
global = [1]
args = [
  { value = "int", data = [1, 2, 3, 4] },
]
stdout = "position = (1,2,3,4) in cells\n"
+++*/
kernel void k(int4 v) {
    printf("position = (%v4hld) in cells\n", v);
}
