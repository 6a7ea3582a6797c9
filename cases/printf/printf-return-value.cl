/*+++
title = "printf returns 0 when it succeeds"
about = "Unlike C99, OpenCL's printf returns 0 on success."
spec = "OpenCL C: printf"
tags = ["call"]
requires.opencl = "1.2"

[[launch]]
kernel = "k"
global = [1]
stdout = "n=3\nplain\n"
args = [
  { buffer = "int", data = [9, 9], expect = [0, 0] },
]
+++*/
kernel void k(global int *out) {
    out[0] = printf("n=%d\n", 3);
    out[1] = printf("plain\n");
}
