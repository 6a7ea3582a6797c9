/*+++
title = "Structs of one, three and eight bytes arrive by value"
about = """
A CPU passes such structs in registers, which the code that unpacks the arguments must imitate."""
spec = "OpenCL API: Setting Kernel Arguments"
tags = ["arguments"]
build.option_sets = ["", "-cl-opt-disable"]

[[launch]]
kernel = "k"
global = [1]
args = [
  { value = ["char"], data = [1] },
  { value = ["char", "char", "char"], data = [2, 3, 4] },
  { value = ["float", "int"], data = [5, 6] },
  { buffer = "int", len = 5, expect = [1, 2, 4, 5, 6] },
]
+++*/
typedef struct {
    char a;
} one;

typedef struct {
    char a, b, c;
} three;

typedef struct {
    float f;
    int i;
} eight;

kernel void k(one x, three y, eight z, global int *out) {
    out[0] = x.a;
    out[1] = y.a;
    out[2] = y.c;
    out[3] = (int)z.f;
    out[4] = z.i;
}
