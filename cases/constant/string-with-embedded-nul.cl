/*+++
title = "A constant string keeps its escapes and the bytes after a NUL"
about = """
A string that initialises an array is data, and does not end at its first zero. Adjacent \
literals are joined after escapes are read."""
spec = "C99 §6.4.5 String literals; C99 §6.7.8 Initialization"
tags = ["table", "string"]

[[launch]]
kernel = "k"
global = [8]
args = [
  { buffer = "int", len = 8, expect = [97, 0, 255, 49, 34, 92, 10, 0] },
]
+++*/
constant uchar text[] = "a\0\xff"
                        "1\"\\\n";

kernel void k(global int *out) {
    out[get_global_id(0)] = text[get_global_id(0)];
}
