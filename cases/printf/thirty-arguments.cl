/*+++
title = "One call prints thirty arguments of three sizes"
about = """
More arguments than any calling convention has registers, with 64-bit values at odd places."""
spec = "OpenCL C: printf Format String"
tags = ["call", "limit"]
requires.opencl = "1.2"

[[launch]]
kernel = "k"
global = [1]
stdout = "1 4294967296 1.0 2 8589934592 2.0 3 12884901888 3.0 4 17179869184 4.0 5 21474836480 5.0 6 25769803776 6.0 7 30064771072 7.0 8 34359738368 8.0 9 38654705664 9.0 10 42949672960 10.0 \n"
+++*/
#define F "%d %ld %.1f "
#define A(n) n, (long)n << 32, (float)n
kernel void k(void) {
    printf(F F F F F F F F F F "\n", A(1), A(2), A(3), A(4), A(5), A(6), A(7), A(8), A(9), A(10));
}
