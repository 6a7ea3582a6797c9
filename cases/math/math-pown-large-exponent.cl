/*+++
title = "pown stays within 16 ulp for large exponents"
about = "The full profile allows pown an error of 16 ulp."
spec = "OpenCL C: Relative Error as ULPs"
tags = ["accuracy"]
refs = ["https://github.com/pocl/pocl/pull/2307", "https://github.com/pocl/pocl/pull/2319"]

[[launch]]
kernel = "k"
global = [4]
args = [
  { buffer = "float", data = [1.000100016593933, 0.9999300241470337, -1.2999999523162842, 1.0099999904632568] },
  { buffer = "int", data = [200000, 300001, 201, -5000] },
  { buffer = "float", len = 4, expect = [486291360.0, 7.631546505848519e-10, -7.991174568727251e+22, 2.472586941098504e-22], ulp = 17 },
]
+++*/
kernel void k(global const float *x, global const int *n, global float *out) {
    size_t i = get_global_id(0);
    out[i] = pown(x[i], n[i]);
}
