/*+++
title = "%a prints zero with an exponent of zero, and keeps its sign"
about = "Zero is the one value whose hexadecimal form is fixed once a precision is given."
spec = "OpenCL C: printf Format String"
tags = ["float", "edge-case"]
requires.opencl = "1.2"

[[launch]]
kernel = "k"
global = [1]
args = [
  { value = "float", data = [0.0] },
]
stdout = "[0x0.0p+0][-0x0.0p+0][  0x0p+0]\n"
+++*/
kernel void k(float x) {
    printf("[%.1a][%.1a][%8.0a]\n", x, -x, x);
}
