/*+++
title = "Vectors of sixteen floats and sixteen longs are printed"
about = """
These are the largest arguments that printf takes, at 64 and 128 bytes, and v16hl is its longest \
modifier."""
spec = "OpenCL C: printf Format String"
tags = ["vector"]
refs = ["https://github.com/ROCm/rocm-systems/pull/1105"]
requires.opencl = "1.2"

[[launch]]
kernel = "k"
global = [1]
args = [
  { buffer = "int", data = { start = 0 }, len = 16 },
]
stdout = "0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15\n0,-1,-2,-3,-4,-5,-6,-7,-8,-9,-10,-11,-12,-13,-14,-15\n"
+++*/
kernel void k(global const int *in) {
    int16 v = vload16(0, in);
    printf("%.0v16hlf\n", convert_float16(v));
    printf("%v16ld\n", convert_long16(-v));
}
