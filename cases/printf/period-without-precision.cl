/*+++
title = "A period with no digits is a precision of zero"
about = "It drops the fraction of a float, the digit of a zero and the whole of a string."
spec = "OpenCL C: printf Format String"
tags = ["format"]
requires.opencl = "1.2"

[[launch]]
kernel = "k"
global = [1]
args = [
  { value = "float", data = [7.25] },
]
stdout = "[7][7e+00][][]\n"
+++*/
kernel void k(float x) {
    printf("[%.f][%.e][%.d][%.s]\n", x, x, 0, "gone");
}
