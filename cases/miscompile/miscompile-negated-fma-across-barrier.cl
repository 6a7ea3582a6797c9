/*+++
title = "A factor and its negation keep their per-item values across a barrier"
about = """
fma is correctly rounded, and here every result is a small integer, so it is exact; a barrier \
does not change private values."""
spec = "OpenCL C: Math Functions; OpenCL C: Synchronization Functions"
tags = ["barrier", "fma"]
refs = ["https://github.com/intel/llvm/issues/23220"]
requires.extensions = ["cl_khr_fp64"]

[[launch]]
kernel = "k"
global = [32]
local = [32]
args = [
  { buffer = "double", data = [
    1.0, -5.0, 2.0, 2.0, -3.0, 3.0, 3.0, -1.0, 4.0, 4.0, 1.0, 5.0, 5.0, 3.0, 6.0, 6.0, 5.0, 2.0,
    7.0, 7.0, 3.0, 8.0, 9.0, 4.0, 9.0, 11.0, 5.0, 10.0, 13.0, 6.0, 11.0, 15.0, 2.0, 12.0, 17.0,
    3.0, 13.0, 19.0, 4.0, 14.0, 21.0, 5.0, 15.0, 23.0, 6.0, 16.0, 25.0, 2.0, 17.0, 27.0, 3.0,
    18.0, 29.0, 4.0, 19.0, 31.0, 5.0, 20.0, 33.0, 6.0, 21.0, 35.0, 2.0, 22.0, 37.0, 3.0, 23.0,
    39.0, 4.0, 24.0, 41.0, 5.0, 25.0, 43.0, 6.0, 26.0, 45.0, 2.0, 27.0, 47.0, 3.0, 28.0, 49.0,
    4.0, 29.0, 51.0, 5.0, 30.0, 53.0, 6.0, 31.0, 55.0, 2.0, 32.0, 57.0, 3.0,
  ] },
  { buffer = "double", len = 64, expect = [
    13.0, -31.0, 26.0, -40.0, 27.0, -29.0, 4.0, 14.0, -55.0, 101.0, 8.0, 24.0, -14.0, 70.0, -68.0,
    156.0, -166.0, 294.0, -320.0, 496.0, 3.0, 79.0, -54.0, 180.0, -163.0, 341.0, -336.0, 574.0,
    -585.0, 891.0, -2.0, 134.0, -94.0, 290.0, -258.0, 526.0, -506.0, 854.0, -850.0, 1286.0, -7.0,
    189.0, -134.0, 400.0, -353.0, 711.0, -676.0, 1134.0, -1115.0, 1681.0, -12.0, 244.0, -174.0,
    510.0, -448.0, 896.0, -846.0, 1414.0, -1380.0, 2076.0, -17.0, 299.0, -214.0, 620.0,
  ] },
]
+++*/
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
kernel void k(global const double *in, global double *out) {
    size_t g = get_global_id(0);
    double x = in[3 * g], y = in[3 * g + 1], w = in[3 * g + 2];
    double sum = fma(w, y, x), diff = fma(-w, y, x);
    barrier(CLK_LOCAL_MEM_FENCE);
    out[2 * g] = fma(w, diff, sum);
    out[2 * g + 1] = fma(-w, diff, sum);
}
