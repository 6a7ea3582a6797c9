/*+++
title = "Formats with no conversion print as they are"
about = "An empty format prints nothing, and %% prints one percent sign."
spec = "OpenCL C: printf Format String"
tags = ["format"]
requires.opencl = "1.2"

[[launch]]
kernel = "k"
global = [1]
stdout = "%x100%d%d\n"
+++*/
kernel void k(void) {
    printf("");
    printf("%%");
    printf("x");
    printf("%s", "100%d");
    printf("%c%c\n", 37, 100);
}
