/*+++
title = "%f rounds, pads and signs as in C99"
about = "Flags, width and precision apply to %f as in C99, and negative zero keeps its sign."
spec = "OpenCL C: printf Format String"
tags = ["float"]
requires.opencl = "1.2"

[[launch]]
kernel = "k"
global = [1]
stdout = "[3][3.][-0001.50][+0.0][1.25   ][1.00][-0.000000][10000000000.0]\n"
+++*/
kernel void k(void) {
    printf("[%.0f][%#.0f][%08.2f][%+.1f][%-7.2f][%.2f][%f][%.1f]\n", 2.75f, 3.0f, -1.5f, 0.0f, 1.25f, 0.999f, -0.0f, 1e10f);
}
