/*+++
title = "A guard of n - id > m on unsigned values admits the ids that wrap"
about = "With n = 5 the difference is above 2 for ids 0 to 2, and again from 6, where it wraps."
spec = "OpenCL C: Work-Item Functions; C99 §6.2.5 Types"
tags = ["guard", "vectoriser"]

[[launch]]
kernel = "k"
global = [16]
local = [16]
args = [
  { buffer = "int", len = 16, expect = [1, 1, 1, 0, 0, 0, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1] },
  { value = "uint", data = [5] },
  { value = "uint", data = [2] },
]
+++*/
kernel void k(global int *out, uint n, uint m) {
    uint me = get_global_id(0);
    if (n - me > m) out[me] = 1;
}
