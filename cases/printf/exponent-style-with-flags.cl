/*+++
title = "Flags and width apply to %e and %g"
about = "Zeros pad between the sign and the digits, and # keeps the point."
spec = "OpenCL C: printf Format String"
tags = ["float", "flags"]
requires.opencl = "1.2"

[[launch]]
kernel = "k"
global = [1]
args = [
  { value = "float", data = [1.5] },
]
stdout = "[-0001.50e+00][+1.5E+00   ][2.e+00][-00001.5][ 1.5]\n"
+++*/
kernel void k(float x) {
    printf("[%012.2e][%-+11.1E][%#.0e][%08g][% g]\n", -x, x, 2.0f, -x, x);
}
