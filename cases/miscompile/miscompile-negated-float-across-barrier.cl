/*+++
title = "A float and its negation keep their per-item values across a barrier"
about = """
Every result is a small integer, so it is exact; a barrier does not change private values."""
spec = "OpenCL C: Math Functions; OpenCL C: Synchronization Functions"
tags = ["barrier", "fma"]
refs = ["https://github.com/intel/llvm/issues/23220"]

[[launch]]
kernel = "k"
global = [32]
local = [32]
args = [
  { buffer = "float", data = [
    0.0, 1.0, 2.0, 3.0, 4.0, 5.0, 6.0, 7.0, 8.0, 9.0, 10.0, 11.0, 12.0, 13.0, 14.0, 15.0, 16.0,
    17.0, 18.0, 19.0, 20.0, 21.0, 22.0, 23.0, 24.0, 25.0, 26.0, 27.0, 28.0, 29.0, 30.0, 31.0,
  ] },
  { buffer = "float", len = 32, expect = [
    2.0, 2.0, 8.0, 26.0, 62.0, 122.0, 212.0, 338.0, 506.0, 722.0, 992.0, 1322.0, 1718.0, 2186.0,
    2732.0, 3362.0, 4082.0, 4898.0, 5816.0, 6842.0, 7982.0, 9242.0, 10628.0, 12146.0, 13802.0,
    15602.0, 17552.0, 19658.0, 21926.0, 24362.0, 26972.0, 29762.0,
  ] },
]

[[workaround]]
name = "no optimisation"
options = "-cl-opt-disable"
+++*/
kernel void k(global const float *in, global float *out) {
    size_t g = get_global_id(0);
    float w = in[g], minus = -w;
    out[g] = fma(minus, w, 1.0f);
    barrier(CLK_GLOBAL_MEM_FENCE);
    out[g] = fma(minus, out[g], 2.0f);
}
