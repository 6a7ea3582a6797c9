/*+++
title = "%g and %e follow C99"
about = "%g picks the shorter style and drops trailing zeros; %e has at least two exponent digits."
spec = "OpenCL C: printf Format String"
tags = ["float"]
requires.opencl = "1.2"

[[launch]]
kernel = "k"
global = [1]
stdout = "0.5 100000 1.04858e+06 0 1.024000e+03 3e+00 1.54e+03\n"
+++*/
kernel void k(void) {
    printf("%g %g %g %G %e %.0e %.3g\n", 0.5f, 100000.0f, 1048576.0f, 0.0f, 1024.0f, 3.0f, 1536.0f);
}
