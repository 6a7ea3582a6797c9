/*+++
title = "The Coulomb kernel is right with 0.0 in place of 0.0f on a device with doubles"
about = """
In 2010 these literals gave wrong values and hangs. They only move some of the arithmetic to \
double, and the potentials stay 5 + 6 and 3 + 10."""
spec = "OpenCL C: Usual Arithmetic Conversions; OpenCL C: Built-in Scalar Data Types"
tags = ["forum-2010", "double", "literal"]
requires.extensions = ["cl_khr_fp64"]

[[launch]]
kernel = "potential"
global = [2]
args = [
  { buffer = "float4", data = [0, 3, 0, 15, 4, 0, 3, 30] },
  { value = "int", data = [2] },
  { buffer = "float", len = 2, expect = [11, 13], tolerance = 0.001 },
]
+++*/
#pragma OPENCL EXTENSION cl_khr_fp64 : enable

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
