/*+++
title = "Escapes and punctuation in a format reach the output"
about = """
Compilers that keep formats in metadata or assembly text must quote colons, semicolons, quotes \
and backslashes."""
spec = "OpenCL C: printf Format String"
tags = ["format"]
requires.opencl = "1.2"

[[launch]]
kernel = "k"
global = [1]
stdout = "a:b;c\t\"d\" \\n 'e' A\u0007 {0} 1\n"
+++*/
kernel void k(void) {
    printf("a:b;c\t\"d\" \\n 'e' \101\a {0} %d\n", 1);
}
