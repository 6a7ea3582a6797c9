/*+++
title = "A stray closing brace as the source's last byte is refused"
about = """
When the stray byte is a token, the source has a syntax error. A driver that builds it has \
dropped the last byte of what it was given."""
spec = "C99 §5.1.1.3 Diagnostics; OpenCL API: Creating Program Objects"
tags = ["forum-2010", "source-bytes"]
build.expect = "error"
build.exact = true
build.append = "}"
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
