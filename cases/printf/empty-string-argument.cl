/*+++
title = "An empty string prints nothing, between other strings"
about = """
A driver that stores strings by length or by index must not take an empty one for a null \
pointer."""
spec = "OpenCL C: printf Format String"
tags = ["string"]
refs = ["https://github.com/ROCm/rocm-systems/pull/1105"]
requires.opencl = "1.2"

[[launch]]
kernel = "k"
global = [1]
stdout = "<>ab<>7\n"
+++*/
kernel void k(void) {
    printf("<%s>%s%s%s<%s>%d\n", "", "a", "", "b", "", 7);
}
