/*+++
title = "A kernel that prints more than the buffer holds still finishes"
about = """
About 2.5 MB overflows the least buffer that a device may have. Calls may then fail, so the \
output is not compared; the kernel must end with its memory intact."""
spec = "OpenCL C: printf; OpenCL API: Querying Devices"
tags = ["limit"]
requires.opencl = "1.2"

[[launch]]
kernel = "k"
global = [1]
args = [
  { value = "int", data = [5000] },
  { buffer = "int", data = [0, 77], expect = [5000, 77] },
]
+++*/
#define TEN(s) s s s s s s s s s s
kernel void k(int n, global int *out) {
    for (int i = 0; i < n; i++) {
        printf("%d %s\n", i, TEN(TEN("-----")));
        out[0]++;
    }
}
