/*+++
title = "Flags, width and precision apply to every lane of a vector"
about = "Each lane is converted as a scalar would be, and commas join them."
spec = "OpenCL C: printf Format String"
tags = ["vector", "flags"]
requires.opencl = "1.2"

[[launch]]
kernel = "k"
global = [1]
stdout = "+001,-002,+030,+400\n0x1,0xab\n  1.50, -2.25\n"
+++*/
kernel void k(void) {
    printf("%+04v4hld\n", (int4)(1, -2, 30, 400));
    printf("%#v2hlx\n", (uint2)(1, 0xab));
    printf("%6.2v2hlf\n", (float2)(1.5f, -2.25f));
}
