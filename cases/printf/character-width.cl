/*+++
title = "%c pads to its width and takes the low byte of its argument"
about = "The int is converted to unsigned char, so 321 prints as A."
spec = "OpenCL C: printf Format String"
tags = ["character"]
requires.opencl = "1.2"

[[launch]]
kernel = "k"
global = [1]
args = [
  { value = "int", data = [65] },
]
stdout = "[A][   A][A   ][A]\n"
+++*/
kernel void k(int c) {
    printf("[%c][%4c][%-4c][%c]\n", c, c, c, c + 256);
}
