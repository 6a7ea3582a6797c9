/*+++
title = "%s honours width and precision"
about = "A precision limits the bytes of a string written, and a width pads them."
spec = "OpenCL C: printf Format String"
tags = ["string"]
requires.opencl = "1.2"

[[launch]]
kernel = "k"
global = [1]
stdout = "[    ab][cd    ][ef][    i][]\n"
+++*/
kernel void k(void) {
    printf("[%6s][%-6s][%.2s][%5.1s][%s]\n", "ab", "cd", "efgh", "ijk", "");
}
