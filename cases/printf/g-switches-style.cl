/*+++
title = "%g changes style at exponents of -5 and of the precision, and # keeps its zeros"
about = """
The style follows the exponent after rounding: 999.75 to three digits is 1e+03. The small values \
are 2^-13 and 2^-14."""
spec = "OpenCL C: printf Format String"
tags = ["float"]
requires.opencl = "1.2"

[[launch]]
kernel = "k"
global = [1]
args = [
  { value = "float", data = [0.0001220703125] },
]
stdout = "0.00012207 6.10352e-05 1e+03 2.00000 2\n"
+++*/
kernel void k(float small) {
    printf("%g %g %.3g %#g %.0g\n", small, small * 0.5f, 999.75f, 2.0f, 2.0f);
}
