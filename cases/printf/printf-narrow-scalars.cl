/*+++
title = "char and short arguments are promoted before printing"
about = """
A char or short argument is promoted to int, and hh or h converts it back before it is printed."""
spec = "OpenCL C: printf Format String"
tags = ["integer"]
requires.opencl = "1.2"

[[launch]]
kernel = "k"
global = [1]
stdout = "-3 -300 253 -1 1 A\n"
args = [
  { value = "char", data = [-3] },
  { value = "short", data = [-300] },
]
+++*/
kernel void k(char c, short s) {
    printf("%d %d %u %hhd %hu %c\n", c, s, (uchar)c, 511, 65537, (char)65);
}
