/*+++
title = "A private array of 128 float4 is filled, changed and read at indices known only at run time"
about = """
The private array of the kernel that stopped linking in 2010, alone. It cannot live in \
registers. Element s starts as (s, i, 0, 1), and one element gets 1000 in z, which only \
work-item 1 reads back."""
spec = "OpenCL C: __private"
tags = ["forum-2010", "private-memory"]
build.option_sets = ["", "-cl-opt-disable"]

[[launch]]
kernel = "k"
global = [3]
args = [
  { buffer = "int", data = [127, 64, 0] },
  { buffer = "float4", len = 3, expect = [127, 0, 0, 1, 64, 1, 1000, 1, 0, 2, 0, 1] },
  { value = "int", data = [64] },
]
+++*/
kernel void k(global const int *pick, global float4 *out, int marked) {
    int i = get_global_id(0);
    float4 cells[128];
    for (int s = 0; s < 128; s++) cells[s] = (float4)((float)s, (float)i, 0.0f, 1.0f);
    cells[marked].z = 1000.0f;
    out[i] = cells[pick[i]];
}
