/*+++
title = "A function's name may hold a universal character name"
about = "C99 allows the letter U+00E9 in an identifier."
spec = "C99 §6.4.2.1 Identifiers; C99 §6.4.3 Universal character names"
tags = ["names", "source-bytes"]

[[launch]]
kernel = "k"
global = [1]
args = [
  { buffer = "int", data = [3], expect = [9] },
]
+++*/
int carr\u00e9(int x) { return x * x; }

kernel void k(global int *v) {
    *v = carr\u00e9(*v);
}
