/*+++
title = "%f prints the leading zeros and the exact digits of a small float"
about = "2^-20 has 14 significant digits, which end at the twentieth place."
spec = "OpenCL C: printf Format String"
tags = ["float"]
requires.opencl = "1.2"

[[launch]]
kernel = "k"
global = [1]
args = [
  { value = "float", data = ["0x1p-20"] },
]
stdout = "0.00000095367431640625 0.000001 -0.000\n"
+++*/
kernel void k(float x) {
    printf("%.20f %f %.3f\n", x, x, -x);
}
