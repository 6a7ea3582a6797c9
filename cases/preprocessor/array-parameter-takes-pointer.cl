/*+++
title = "A plain pointer can be passed to a parameter that is written as an array"
about = """
With no -cl-std the language is 1.x, where both are private pointers. NVIDIA's OpenCL 3.0 drivers were \
reported to make the first generic and the second private, and to refuse the call."""
spec = "OpenCL API: Options Controlling the OpenCL C Version; C99 §6.7.5.3 Function declarators"
tags = ["version", "address-space"]
refs = ["https://github.com/openwall/john/issues/5319", "https://github.com/bkerler/opencl_brute/pull/27"]

[[workaround]]
name = "OpenCL C 1.2"
options = "-cl-std=CL1.2"

[[launch]]
kernel = "k"
global = [1]
args = [{ buffer = "uint", data = [5, 0], expect = [5, 136] }]
+++*/
typedef struct { uint sum; uchar pending[8]; } tally;

void absorb(tally *t, const uchar block[8]) {
    for (int i = 0; i < 8; i++) t->sum += block[i];
}

void feed(tally *t, const uchar *bytes) {
    absorb(t, t->pending);
    absorb(t, bytes);
}

kernel void k(global uint *v) {
    tally t;
    uchar bytes[8];
    t.sum = 0;
    for (int i = 0; i < 8; i++) t.pending[i] = bytes[i] = v[0] + i;
    feed(&t, bytes);
    v[1] = t.sum;
}
