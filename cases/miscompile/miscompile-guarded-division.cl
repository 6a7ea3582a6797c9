/*+++
title = "A division guarded against zero is skipped in the right work-items"
about = "The division is evaluated only where the divisor is not zero."
spec = "OpenCL C: Ternary Selection Operator"
tags = ["guard", "vectoriser"]

[[launch]]
kernel = "k"
global = [16]
local = [16]
args = [
  { buffer = "long", data = [0, 3, -7, 1, 0, 3, -7, 1, 0, 3, -7, 1, 0, 3, -7, 1] },
  { buffer = "long", len = 16, expect = [
    -1, 33333333334, -14285714280, 100000000000, -1, 33333333334, -14285714280, 100000000000, -1,
    33333333334, -14285714280, 100000000000, -1, 33333333334, -14285714280, 100000000000,
  ] },
  { value = "long", data = [100000000000] },
]
+++*/
kernel void k(global const long *d, global long *out, long top) {
    size_t i = get_global_id(0);
    out[i] = d[i] ? top / d[i] + top % d[i] : -1;
}
