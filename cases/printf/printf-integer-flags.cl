/*+++
title = "Integer flags and precisions follow C99"
about = "The flags + space # 0 - and a precision mean what they do in C99."
spec = "OpenCL C: printf Format String"
tags = ["integer"]
requires.opencl = "1.2"

[[launch]]
kernel = "k"
global = [1]
stdout = "[+1][ 2][0xff][010][-0042][7   ][005][  -005][][0]\n"
+++*/
kernel void k(void) {
    printf("[%+d][% d][%#x][%#o][%05d][%-4d][%.3d][%6.3d][%.0d][%#X]\n", 1, 2, 255, 8, -42, 7, 5, -5, 0, 0);
}
