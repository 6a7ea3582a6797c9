/*+++
title = "A letter after %% is ordinary text"
about = """
A parser that finds conversions by searching for a percent sign takes %%d and %%s for them."""
spec = "OpenCL C: printf Format String"
tags = ["format"]
refs = ["https://github.com/ROCm/rocm-systems/pull/1105"]
requires.opencl = "1.2"

[[launch]]
kernel = "k"
global = [1]
stdout = "%d 1 %s %2 %v4hld\n"
+++*/
kernel void k(void) {
    printf("%%d %d %%s %%%d %%v4hld\n", 1, 2);
}
