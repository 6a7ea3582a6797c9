/*+++
title = "A Coulomb potential is summed over a constant float4 array"
about = """
A kernel of this shape failed to link on one vendor's driver in 2010. Charges of 15 and 30 lie 3 \
and 5 from the first point, and 5 and 3 from the second: 5 + 6 and 3 + 10."""
spec = "OpenCL C: __constant; OpenCL C: Usage for Declaration Scopes and Variable Types"
tags = ["forum-2010", "argument"]

[[launch]]
kernel = "potential"
global = [2]
args = [
  { buffer = "float4", data = [0, 3, 0, 15, 4, 0, 3, 30] },
  { value = "int", data = [2] },
  { buffer = "float", len = 2, expect = [11, 13], tolerance = 0.001 },
]
+++*/
kernel void potential(constant float4 atoms[], int count, global float *out) {
    float x = 4.0f * get_global_id(0);
    float sum = 0.0f;
    for (int a = 0; a < count; a++) {
        float4 d = atoms[a] - (float4)(x, 0.0f, 0.0f, 0.0f);
        sum += atoms[a].w * rsqrt(d.x * d.x + d.y * d.y + d.z * d.z);
    }
    out[get_global_id(0)] = sum;
}
