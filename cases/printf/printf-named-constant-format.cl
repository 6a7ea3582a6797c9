/*+++
title = "A constant char array is a valid format"
about = "The format must be in the constant address space and known at compile time."
spec = "OpenCL C: printf Format String"
tags = ["format"]
requires.opencl = "1.2"

[[launch]]
kernel = "k"
global = [1]
stdout = "value 12\n"
+++*/
kernel void k(void) {
    constant char form[] = "value %d\n";
    printf(form, 12);
}
