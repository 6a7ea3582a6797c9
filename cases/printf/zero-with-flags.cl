/*+++
title = "A zero with a precision of zero keeps its sign and padding"
about = "The digits vanish, but the flags and the width still apply."
spec = "OpenCL C: printf Format String"
tags = ["integer", "flags", "edge-case"]
requires.opencl = "1.2"

[[launch]]
kernel = "k"
global = [1]
args = [
  { value = "int", data = [0] },
]
stdout = "[+][ ][   ][][00000][    0]\n"
+++*/
kernel void k(int n) {
    printf("[%+.0d][% .0d][%3.0u][%#.0x][%#05x][%5o]\n", n, n, (uint)n, (uint)n, (uint)n, (uint)n);
}
