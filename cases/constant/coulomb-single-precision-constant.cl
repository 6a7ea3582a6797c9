/*+++
title = "-cl-single-precision-constant makes the Coulomb kernel's 0.0 a float on any device"
about = """
The option is the cure for literals without a suffix, and needs no support for doubles. The \
potentials stay 5 + 6 and 3 + 10."""
spec = "OpenCL API: Math Intrinsics Options"
tags = ["forum-2010", "literal", "options"]
build.options = "-cl-single-precision-constant"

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
    float x = 4.0 * (int)get_global_id(0);
    float sum = 0.0;
    for (int a = 0; a < count; a++) {
        float dx = atoms[a].x - x;
        float r = sqrt(dx * dx + atoms[a].y * atoms[a].y + atoms[a].z * atoms[a].z);
        sum += r > 0.0 ? atoms[a].w * (1.0 / r) : 0.0;
    }
    out[get_global_id(0)] = sum;
}
