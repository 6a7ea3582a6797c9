/*+++
title = "Double literals with no pragma are refused cleanly or give the right potentials"
about = """
The form in which the mistake of 2010 is usually made. A device with doubles uses them, and one \
without may demote the literals or refuse them. None may return wrong values in place of 5 + 6 \
and 3 + 10."""
spec = "OpenCL C: Built-in Scalar Data Types"
tags = ["forum-2010", "double", "literal"]
build.expect = "either"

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
