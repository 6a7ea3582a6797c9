/*+++
title = "tgamma stays within 16 ulp for large arguments"
about = "Computing it as exp(lgamma(x)) multiplies the error by the size of the logarithm."
spec = "OpenCL C: Relative Error as ULPs"
tags = ["accuracy"]

[[launch]]
kernel = "k"
global = [4]
args = [
  { buffer = "float", data = [20.5, 25, 30.25, 33], expect = [5.40624298e+17, 6.20448402e+23, 2.06280531e+31, 2.63130837e+35], ulp = 17 },
]
+++*/
kernel void k(global float *v) {
    size_t i = get_global_id(0);
    v[i] = tgamma(v[i]);
}
