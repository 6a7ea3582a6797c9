/*+++
title = "A guard that adds a negative number to a size_t id admits the ids that do not wrap"
about = """
The sum wraps for the first three ids, which therefore fail the test. A vectoriser that turns \
the guard into loop bounds must allow for that."""
spec = "OpenCL C: Work-Item Functions; C99 §6.2.5 Types"
tags = ["guard", "vectoriser"]

[[launch]]
kernel = "k"
global = [16]
local = [16]
args = [
  { buffer = "int", len = 16, expect = [0, 0, 0, 1, 1, 1, 1, 1, 1, 0, 0, 0, 0, 0, 0, 0] },
  { value = "int", data = [-3] },
  { value = "int", data = [6] },
]
+++*/
kernel void k(global int *out, int shift, int count) {
    if (get_global_id(0) + shift < (size_t)count) out[get_global_id(0)] = 1;
}
