/*+++
title = "A kernel with twelve arguments and 128 private float4 links at the end of a large source"
about = """
After a driver upgrade in 2010 a kernel of this shape failed with a bare "Link failed". Here 600 \
unused functions come first. The work-items pick steps 8 and 1 of their paths, whose components \
add up to 22 and 36; all arithmetic is exact."""
spec = "OpenCL API: Building Program Executables; OpenCL C: __constant"
tags = ["forum-2010", "large-source", "private-memory", "arguments"]
build.prepend = { text = "float4 stage{i}(float4 p, constant float4 *f) { return p * f[{i} % 2] + (float4)({i}.0f); }\n", repeat = 600 }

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
