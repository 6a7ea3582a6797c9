/*+++
title = "%d prints the negative lanes of a short vector with their sign"
about = "The lanes are not promoted, so the driver has to extend their sign itself."
spec = "OpenCL C: printf Format String"
tags = ["vector", "integer"]
requires.opencl = "1.2"

[[launch]]
kernel = "k"
global = [1]
args = [
  { value = "short", data = [1, -2] },
]
stdout = "1,-2\n"
+++*/
kernel void k(short2 v) {
    printf("%v2hd\n", v);
}
