/*+++
title = "A kernel with twelve arguments of three kinds works from its own binary without optimisation"
about = """
The kernel that stopped linking in 2010, without the large source around it. A binary must \
record which arguments are global, constant or values. The work-items pick steps 8 and 1 of \
their paths, whose components add up to 22 and 36."""
spec = "OpenCL API: Creating Program Objects; OpenCL API: Setting Kernel Arguments"
tags = ["forum-2010", "binary", "private-memory", "arguments"]
build.via = "binary"
build.options = "-cl-opt-disable"

[[launch]]
kernel = "k"
global = [2]
args = [
  { buffer = "float4", data = [1, 2, 3, 4, 5, 6, 7, 8] },
  { buffer = "float4", data = [1, 0, 0, 0, 0, 1, 1, 0] },
  { buffer = "int", data = [5, 126] },
  { buffer = "float", len = 2, expect = [12.0, 19.0] },
  { buffer = "int", len = 2, expect = [138, 148] },
  { buffer = "float4", data = [1, 1, 1, 1, 2, 2, 2, 2] },
  { buffer = "int", data = [10, 20] },
  { value = "int", data = [128] },
  { value = "int", data = [3] },
  { value = "float", data = [0.5] },
  { value = "float", data = [1] },
  { value = "uint", data = [127] },
]
+++*/
kernel void k(global const float4 *position, global const float4 *velocity, global const int *order,
              global float *energy, global int *visits, constant float4 *field,
              constant int *weight, int count, int shift, float scale, float bias, uint mask) {
    int i = get_global_id(0);
    float4 path[128];
    for (int s = 0; s < count; s++) path[s] = position[i] + velocity[i] * (float)s + field[s & 1];
    float4 p = path[(order[i] + shift) & mask];
    energy[i] = (p.x + p.y + p.z + p.w) * scale + bias;
    visits[i] = weight[i] + count;
}
