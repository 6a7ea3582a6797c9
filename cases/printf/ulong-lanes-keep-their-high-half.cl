/*+++
title = "Each lane of a ulong2 is printed with all 64 bits"
about = "The first lane does not fit into 32 bits."
spec = "OpenCL C: printf"
tags = ["vector", "generated"]
requires.opencl = "1.2"
launch = [{ kernel = "k", global = [1], local = [1], stdout = "18446744073709551614,3\n" }]
+++*/
kernel void k() {
    printf("%v2lu\n", (ulong2)(0xfffffffffffffffeUL, 3UL));
}
