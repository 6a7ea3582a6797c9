/*+++
title = "An id raised to a bound above the whole range gives that bound"
about = """
The only work-item has id 0, and stores to cell 3. A compiler that takes max(id, n) for the \
start of a loop does not run it."""
spec = "OpenCL C: Work-Item Functions; OpenCL C: Integer Functions"
tags = ["guard", "vectoriser"]
requires.opencl = "1.1"

[[launch]]
kernel = "k"
global = [1]
local = [1]
args = [
  { buffer = "int", len = 4, expect = [0, 0, 0, 7] },
  { value = "int", data = [3] },
]
+++*/
kernel void k(global int *out, int first) {
    out[max((int)get_global_id(0), first)] = 7;
}
