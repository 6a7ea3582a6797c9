/*+++
title = "The prefix of # comes before zero padding and counts in the width"
about = """
Zeros go between 0x and the digits. For o the flag adds a zero only where there is none, and a \
lone zero keeps its digit."""
spec = "OpenCL C: printf Format String"
tags = ["integer", "flags"]
requires.opencl = "1.2"

[[launch]]
kernel = "k"
global = [1]
args = [
  { value = "uint", data = [255] },
]
stdout = "[0x0000ff][    0xff][0XFF    ][0x00ff][0010][0]\n"
+++*/
kernel void k(uint n) {
    printf("[%#08x][%#8x][%#-8X][%#.4x][%#.4o][%#.0o]\n", n, n, n, n, 8u, 0u);
}
