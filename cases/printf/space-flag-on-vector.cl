/*+++
title = "The space flag puts a space before each lane of a vector"
about = "A flag applies to every lane, as it does to a scalar."
spec = "OpenCL C: printf; C99 §7.19.6.1 The fprintf function"
tags = ["vector", "format", "generated"]
requires.opencl = "1.2"
launch = [{ kernel = "k", global = [1], local = [1], stdout = " 1, 1\n" }]
+++*/
kernel void k() {
    printf("% v2hld\n", (int2)(1));
}
