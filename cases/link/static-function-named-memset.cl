/*+++
title = "A program's static memset and memcpy do not replace the compiler's own"
about = """
Compilers clear and copy large objects by calling these names. Static functions may use them, \
and these two count in ints rather than bytes. Element 200 stays zero, and element 3 is set to 7 \
and copied twice."""
spec = "C99 §7.1.3 Reserved identifiers; OpenCL C: Restrictions"
tags = ["names", "static", "private-memory"]
timeout = 60
requires.opencl = "1.2"
build.option_sets = ["", "-cl-opt-disable"]

[[launch]]
kernel = "k"
global = [1]
args = [
  { buffer = "int", data = [3, 200], expect = [7, 0] },
]
+++*/
typedef struct {
    int v[256];
} block;

static __attribute__((noinline)) void memset(int *to, int value, int count) {
    for (int i = 0; i < count; i++) to[i] = value;
}

static __attribute__((noinline)) void memcpy(int *to, const int *from, int count) {
    for (int i = 0; i < count; i++) to[i] = from[i];
}

kernel void k(global int *v) {
    block a = {{0}};
    memset(a.v, 7, v[0]);
    memcpy(a.v + v[0], a.v, 1);
    block b = a;
    v[0] = b.v[v[0]];
    v[1] = b.v[v[1]];
}
