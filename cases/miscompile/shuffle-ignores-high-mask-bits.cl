/*+++
title = "shuffle and shuffle2 use only the low bits of each mask lane"
about = "Two bits choose among four lanes, and three among eight."
spec = "OpenCL C: Miscellaneous Vector Functions"
tags = ["vector"]
requires.opencl = "1.1"

[[launch]]
kernel = "k"
global = [1]
args = [
  { buffer = "uint4", data = [7, 12, 4294967293, 2] },
  { buffer = "int4", len = 2, expect = [13, 10, 11, 12, 23, 20, 21, 12] },
]
+++*/
kernel void k(global const uint4 *mask, global int4 *out) {
    int4 a = (int4)(10, 11, 12, 13);
    out[0] = shuffle(a, *mask);
    out[1] = shuffle2(a, a + 10, *mask);
}
