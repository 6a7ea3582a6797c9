/*+++
title = "printf prints every lane of char and short vectors"
about = "The vector specifier with hh or h prints each lane, separated by commas."
spec = "OpenCL C: printf Format String"
tags = ["vector"]
refs = ["https://github.com/pocl/pocl/pull/1007"]
requires.opencl = "1.2"

[[launch]]
kernel = "k"
global = [1]
stdout = "1,250 -1,2,-3 a,b,c,ff\n-300,4 5,6,60000 1,2,3,4,5,6,7,-8\n"
+++*/
kernel void k(void) {
    printf("%v2hhu %v3hhd %v4hhx\n", (uchar2)(1, 250), (char3)(-1, 2, -3), (uchar4)(10, 11, 12, 255));
    printf("%v2hd %v3hu %v8hd\n", (short2)(-300, 4), (ushort3)(5, 6, 60000), (short8)(1, 2, 3, 4, 5, 6, 7, -8));
}
