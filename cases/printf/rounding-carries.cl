/*+++
title = "Rounding carries into a new leading digit"
about = """
9.96875 is exact in binary. To one decimal it gains a digit under f and raises the exponent \
under e."""
spec = "OpenCL C: printf Format String"
tags = ["float"]
requires.opencl = "1.2"

[[launch]]
kernel = "k"
global = [1]
args = [
  { value = "float", data = [9.96875] },
]
stdout = "[10.0][1.0e+01][ 10][-10.0]\n"
+++*/
kernel void k(float x) {
    printf("[%.1f][%.1e][%3.0f][%.1f]\n", x, x, x, -x);
}
