/*+++
title = "Two-lane vectors of each size keep their place among scalars"
about = """
A CPU passes vectors of 2, 4 and 8 bytes as if they were scalars, and printf must undo that."""
spec = "OpenCL C: printf Format String"
tags = ["vector"]
refs = ["https://github.com/pocl/pocl/issues/682"]
requires.opencl = "1.2"

[[launch]]
kernel = "k"
global = [1]
stdout = "1,2 3 4,5 6 7,8 9 1.5,2.5 10\n"
+++*/
kernel void k(void) {
    printf("%v2hhd %d %v2hd %d %v2hld %d %.1v2hlf %d\n", (char2)(1, 2), 3, (short2)(4, 5), 6,
           (int2)(7, 8), 9, (float2)(1.5f, 2.5f), 10);
}
