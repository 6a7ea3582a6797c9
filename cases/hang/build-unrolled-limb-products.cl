/*+++
title = "A loop over inlined ten-limb multiplications builds within a minute"
about = "A curve kernel of this kind was reported to build for over ten hours on NVIDIA 5xx. This has its shape, and is not known to trigger it."
spec = "OpenCL API: clBuildProgram"
tags = ["build-time", "weakness"]
refs = ["https://github.com/openwall/john/issues/5546"]
build.timeout = 60

[[launch]]
kernel = "k"
global = [1]
args = [{ buffer = "uint", len = 10, data = { start = 3 }, expect = [66107363, 14569043, 44552232, 23000174, 24959553, 31965893, 63204916, 9107866, 565924, 27460982] }]
+++*/
static inline void times(uint *r, const uint *a, const uint *b) {
    ulong t[10] = {0}, c = 0;
#pragma unroll
    for (int i = 0; i < 10; i++)
#pragma unroll
        for (int j = 0; j < 10; j++) t[(i + j) % 10] += (ulong)a[i] * b[j] * (i + j >= 10 ? 19 : 1);
#pragma unroll
    for (int i = 0; i < 10; i++) { c += t[i]; r[i] = c & 0x3ffffff; c >>= 26; }
    r[0] = (r[0] + c * 19) & 0x3ffffff;
}

kernel void k(global uint *v) {
    uint x[10], y[10];
    for (int i = 0; i < 10; i++) { x[i] = v[i]; y[i] = 2 * i + 1; }
    for (int i = 0; i < 16; i += 2) { times(x, x, y); times(y, y, y); times(x, x, x); times(y, x, y); }
    for (int i = 0; i < 10; i++) v[i] = y[i];
}
