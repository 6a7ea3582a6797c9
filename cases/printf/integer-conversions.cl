/*+++
title = "Each integer conversion prints the extreme 32-bit values"
about = """
d and i are signed; o, u, x and X are unsigned. The lowest int cannot be negated on the way to \
its digits."""
spec = "OpenCL C: printf Format String"
tags = ["integer"]
requires.opencl = "1.2"

[[launch]]
kernel = "k"
global = [1]
args = [
  { value = "int", data = [-2147483648] },
  { value = "uint", data = [4294967295] },
]
stdout = "-2147483648 2147483647 37777777777 4294967295 ffffffff FFFFFFFF\n"
+++*/
kernel void k(int low, uint top) {
    printf("%d %i %o %u %x %X\n", low, -(low + 1), top, top, top, top);
}
