/*+++
title = "+ and space add nothing to an unsigned conversion"
about = "Both flags are defined for signed conversions only, so u, x and o print bare digits."
spec = "OpenCL C: printf Format String"
tags = ["integer", "flags"]
requires.opencl = "1.2"

[[launch]]
kernel = "k"
global = [1]
args = [
  { value = "uint", data = [26] },
]
stdout = "[26][26][1a][32][+26]\n"
+++*/
kernel void k(uint n) {
    printf("[%+u][% u][%+x][% o][%+d]\n", n, n, n, n, (int)n);
}
