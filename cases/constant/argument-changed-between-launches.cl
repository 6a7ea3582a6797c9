/*+++
title = "A constant argument shows what the host or a kernel last wrote to its buffer"
about = """
Constant means read-only during one launch. A driver that caches the buffer must refresh it \
after a write, a mapped write and another kernel's store."""
spec = "OpenCL C: __constant; OpenCL API: Reading, Writing and Copying Buffer Objects"
tags = ["argument", "host-steps"]

[buffers]
table = { type = "int", data = [1, 2] }

[[launch]]
kernel = "sum"
global = [1]
args = [
  { use = "table" },
  { buffer = "int", len = 1, expect = [3] },
]

[[write]]
buffer = "table"
data = [10]

[[launch]]
kernel = "sum"
global = [1]
args = [
  { use = "table" },
  { buffer = "int", len = 1, expect = [12] },
]

[[write]]
buffer = "table"
offset = 1
data = [20]
map = true

[[launch]]
kernel = "sum"
global = [1]
args = [
  { use = "table" },
  { buffer = "int", len = 1, expect = [30] },
]

[[launch]]
kernel = "negate"
global = [2]
args = [
  { use = "table" },
]

[[launch]]
kernel = "sum"
global = [1]
args = [
  { use = "table" },
  { buffer = "int", len = 1, expect = [-30] },
]
+++*/
kernel void sum(constant int *table, global int *out) {
    out[0] = table[0] + table[1];
}

kernel void negate(global int *table) {
    table[get_global_id(0)] *= -1;
}
