/*+++
title = "printf prints the extreme 64-bit values"
about = "The l modifier takes a 64-bit long or ulong."
spec = "OpenCL C: printf Format String"
tags = ["integer"]
requires.opencl = "1.2"

[[launch]]
kernel = "k"
global = [1]
stdout = "-9223372036854775808 18446744073709551615 ffffffffffffffff 4\n"
args = [
  { value = "long", data = [-9223372036854775808] },
  { value = "ulong", data = ["0xffffffffffffffff"] },
]
+++*/
kernel void k(long a, ulong b) {
    printf("%ld %lu %lx %d\n", a, b, b, 4);
}
