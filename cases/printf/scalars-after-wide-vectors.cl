/*+++
title = "Scalars keep their place after vectors of 32 bytes"
about = """
A CPU passes such vectors in memory or in wide registers, by the instructions that it has."""
spec = "OpenCL C: printf Format String"
tags = ["vector"]
requires.opencl = "1.2"

[[launch]]
kernel = "k"
global = [1]
stdout = "1,2,3,4 5 6,7,8,9,10,11,12,13 14.5\n"
+++*/
kernel void k(void) {
    printf("%v4lu %d %v8hlu %.1f\n", (ulong4)(1, 2, 3, 4), 5,
           (uint8)(6, 7, 8, 9, 10, 11, 12, 13), 14.5f);
}
