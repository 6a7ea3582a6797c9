/*+++
title = "A multi-word shift of uint4 values carries bits in every lane"
about = "Shifts and | on vectors work lane by lane."
spec = "OpenCL C: Shift Operators"
tags = ["vector", "optimiser"]
refs = ["https://github.com/intel/intel-graphics-compiler/issues/358", "https://github.com/jrprice/Oclgrind/issues/205"]

[[launch]]
kernel = "k"
global = [1]
args = [
  { buffer = "uint", data = [2147483649, 2, 3221225475, 4, 2147483653, 6, 7, 2147483656, 9, 2147483658, 11, 12], expect = [3, 4, 2147483654, 9, 10, 13, 14, 16, 18, 20, 22, 24] },
]
+++*/
kernel void k(global uint4 *w) {
    uint4 hi = w[0], mid = w[1], lo = w[2];
    w[0] = hi << 1 | mid >> 31;
    w[1] = mid << 1 | lo >> 31;
    w[2] = lo << 1;
}
