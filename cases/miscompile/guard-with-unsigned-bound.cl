/*+++
title = "A guard against a bound of 2^63 or more compares without a sign"
about = """
Every id is below the largest ulong, and none is above it. A driver that gets the bound wrong may \
write outside the buffer, so its verdict can move between fail and crash."""
spec = "OpenCL C: Work-Item Functions; OpenCL C: Relational Operators"
tags = ["guard", "vectoriser"]

[[launch]]
kernel = "below"
global = [16]
local = [16]
args = [
  { buffer = "int", len = 16, expect = [1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1] },
  { value = "ulong", data = ["0xffffffffffffffff"] },
]

[[launch]]
kernel = "above"
global = [16]
local = [16]
args = [
  { buffer = "int", len = 16, expect = [0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0] },
  { value = "ulong", data = ["0xffffffffffffffff"] },
]
+++*/
kernel void below(global int *out, ulong bound) {
    if (get_global_id(0) <= bound) out[get_global_id(0)] = 1;
}

kernel void above(global int *out, ulong bound) {
    if (get_global_id(0) > bound) out[get_global_id(0)] = 1;
}
