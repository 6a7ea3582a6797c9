/*+++
title = "A stray byte 0xCD after the source is refused cleanly or ignored"
about = """
The real cause of the Coulomb kernel's link failure in 2010 was a stray byte, as when a host \
passes a length one too long. C gives it no meaning, so the build may fail or give the right \
potentials, 5 + 6 and 3 + 10."""
spec = "C99 §5.2.1 Character sets; OpenCL API: Creating Program Objects"
tags = ["forum-2010", "source-bytes"]
build.expect = "either"
build.exact = true
build.append = { hex = "cd" }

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
