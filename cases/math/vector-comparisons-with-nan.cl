/*+++
title = "Relational functions give -1 in a true lane, and treat NaN as unordered"
about = "Only isnotequal and isunordered hold for a NaN. The scalar forms give 1."
spec = "OpenCL C: Relational Functions"
tags = ["vector", "edge-case"]

[[launch]]
kernel = "k"
global = [1]
args = [
  { buffer = "float2", data = [nan, 1, 2, 2] },
  { buffer = "int2", len = 5, expect = [-1, -1, 0, -1, -1, 0, 0, -1, 1, 0] },
]
+++*/
kernel void k(global const float2 *x, global int2 *out) {
    out[0] = isnotequal(x[0], x[1]);
    out[1] = islessgreater(x[0], x[1]);
    out[2] = isunordered(x[0], x[1]);
    out[3] = islessequal(x[0], x[1]);
    out[4] = (int2)(isnotequal(x[0].x, x[0].x), isordered(x[0].x, x[0].y));
}
