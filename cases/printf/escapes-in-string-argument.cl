/*+++
title = "A string argument keeps its newline, backslash and percent sign"
about = "The argument is data: nothing in it is a conversion or an escape for printf."
spec = "OpenCL C: printf Format String"
tags = ["string"]
requires.opencl = "1.2"

[[launch]]
kernel = "k"
global = [1]
stdout = "<a\nb\\n%%d:;>\n"
+++*/
kernel void k(void) {
    printf("<%s>\n", "a\nb\\n%%d:;");
}
