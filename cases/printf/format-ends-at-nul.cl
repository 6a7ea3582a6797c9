/*+++
title = "A format ends at its first NUL, and so does a string argument"
about = "The bytes of a literal that follow the NUL are not printed."
spec = "OpenCL C: printf Format String"
tags = ["format", "string"]
requires.opencl = "1.2"

[[launch]]
kernel = "k"
global = [1]
stdout = "ab 1\n"
+++*/
kernel void k(void) {
    printf("%s", "ab\0cd");
    printf(" %d\n\0hidden", 1);
}
