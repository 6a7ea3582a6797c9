/*+++
title = "A function may return a struct into the variable that it was given"
about = "The callee works on a copy, so writing the result in place would reverse only half of it."
spec = "C99 §6.5.2.2 Function calls; C99 §6.8.6.4 The return statement"
tags = ["copy"]
build.option_sets = ["", "-cl-opt-disable"]

[[launch]]
kernel = "k"
global = [1]
args = [
  { buffer = "int", data = [1, 2, 3, 4, 5, 6], expect = [6, 5, 4, 3, 2, 1] },
]
+++*/
typedef struct {
    int a[6];
} row;

__attribute__((noinline)) row reversed(row in) {
    row out;
    for (int i = 0; i < 6; i++) out.a[i] = in.a[5 - i];
    return out;
}

kernel void k(global row *v) {
    row r = *v;
    r = reversed(r);
    *v = r;
}
