/*+++
title = "printf ignores arguments beyond the format's needs"
about = "Excess arguments are evaluated and otherwise ignored."
spec = "OpenCL C: printf"
tags = ["call"]
requires.opencl = "1.2"

[[launch]]
kernel = "k"
global = [1]
stdout = "a 1\nb\nc 5\n"
+++*/
kernel void k(void) {
    printf("a %d\n", 1, 2, 3);
    printf("b\n", 4);
    printf("c %d\n", 5);
}
