/*+++
title = "An id clamped to a bound below the whole range gives that bound"
about = """
The only work-item has id 16, and stores to cell 3. A compiler that takes min(id, n) for a loop \
bound does not run it."""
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
offset = [16]
+++*/
kernel void k(global int *out, int last) {
    out[min((int)get_global_id(0), last)] = 7;
}
