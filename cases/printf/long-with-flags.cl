/*+++
title = "Flags, width and precision apply to 64-bit values"
about = "Octal takes 22 digits for the largest, more than a buffer sized for decimal holds."
spec = "OpenCL C: printf Format String"
tags = ["integer", "flags"]
requires.opencl = "1.2"

[[launch]]
kernel = "k"
global = [1]
args = [
  { value = "ulong", data = ["0xffffffffffffffff"] },
]
stdout = "[01777777777777777777777][0XFFFFFFFFFFFFFFFF][-000000000000004294967296]\n"
+++*/
kernel void k(ulong top) {
    printf("[%#lo][%#lX][%+.24ld]\n", top, top, -(long)(top >> 32) - 1);
}
