/*+++
title = "A width of 300 and a precision of 70 are filled"
about = "A driver that formats each conversion in a small buffer cuts these short or overruns it."
spec = "OpenCL C: printf Format String; C99 §7.19.6.1 The fprintf function"
tags = ["integer", "limit"]
requires.opencl = "1.2"

[[launch]]
kernel = "k"
global = [1]
args = [
  { value = "int", data = [5] },
]
stdout = "                                                                                                                                                                                                                                                                                                           5|0000000000000000000000000000000000000000000000000000000000000000000005|\n"
+++*/
kernel void k(int n) {
    printf("%300d|%.70d|\n", n, n);
}
