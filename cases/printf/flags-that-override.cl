/*+++
title = "A flag that another flag or a precision overrides is ignored"
about = """
0 gives way to - and to a precision, and a space gives way to +. Flags may come in any order."""
spec = "OpenCL C: printf Format String"
tags = ["integer", "flags"]
requires.opencl = "1.2"

[[launch]]
kernel = "k"
global = [1]
args = [
  { value = "int", data = [42] },
]
stdout = "[42   ][42   ][  042][+42][+42]\n"
+++*/
kernel void k(int n) {
    printf("[%-05d][%0-5d][%05.3d][% +d][%+ d]\n", n, n, n, n, n);
}
