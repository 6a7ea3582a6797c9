/*+++
title = "A scalar can be printed after a ulong2 under -cl-opt-disable"
about = "The arguments of the two calls need different alignments."
spec = "OpenCL C: printf"
tags = ["vector", "options", "generated"]
requires.opencl = "1.2"
build.options = "-cl-opt-disable"
launch = [{ kernel = "k", global = [1], local = [1], stdout = "16404249236244185191,4978907726610434702\n0\n" }]
+++*/
kernel void k() {
    printf("%v2lu\n", (ulong2)(0xe3a799c4554ec067UL, 0x4518a232ae100a8eUL));
    printf("%u\n", 0u);
}
