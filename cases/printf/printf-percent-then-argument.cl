/*+++
title = "%% prints one percent sign and takes no argument"
about = "%% converts no argument."
spec = "OpenCL C: printf Format String"
tags = ["format"]
requires.opencl = "1.2"

[[launch]]
kernel = "k"
global = [1]
stdout = "50% of 8\n"
+++*/
kernel void k(void) {
    printf("%d%% of %d\n", 50, 8);
}
