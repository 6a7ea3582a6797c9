/*+++
title = "A scalar after a three-lane vector is printed right"
about = "A three-lane vector prints three values and the next conversion takes the next argument."
spec = "OpenCL C: printf Format String"
tags = ["vector"]
requires.opencl = "1.2"

[[launch]]
kernel = "k"
global = [1]
stdout = "1.0,2.0,3.0 4 5,6,7 8 9,10,11 12\n"
+++*/
kernel void k(void) {
    printf("%.1v3hlf %d %v3hld %d %v3ld %d\n", (float3)(1, 2, 3), 4, (int3)(5, 6, 7), 8, (long3)(9, 10, 11), 12);
}
