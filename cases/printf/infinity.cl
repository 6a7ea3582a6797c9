/*+++
title = "An infinity prints as a word, with its sign and without zero padding"
about = "The word is inf or infinity, in capitals for F. The 0 flag pads it with spaces."
spec = "OpenCL C: printf Format String"
tags = ["float", "edge-case"]
requires.opencl = "1.2"

[[launch]]
kernel = "k"
global = [1]
args = [
  { value = "float", data = [inf] },
]
stdout_any = [
  "[inf][-inf][INF][       inf][+inf]\n",
  "[infinity][-infinity][INFINITY][  infinity][+infinity]\n",
]
+++*/
kernel void k(float x) {
    printf("[%f][%e][%F][%010f][%+g]\n", x, -x, x, x, x);
}
