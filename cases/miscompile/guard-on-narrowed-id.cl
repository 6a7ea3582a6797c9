/*+++
title = "A guard on an id narrowed to uchar admits ids beyond 255 again"
about = "The ids run from 248 to 263, and the low byte of 256 to 259 is below 4."
spec = "OpenCL C: Work-Item Functions; C99 §6.3.1.3 Signed and unsigned integers"
tags = ["guard", "vectoriser"]
requires.opencl = "1.1"

[[launch]]
kernel = "k"
global = [16]
local = [16]
args = [
  { buffer = "int", len = 16, expect = [0, 0, 0, 0, 0, 0, 0, 0, 1, 1, 1, 1, 0, 0, 0, 0] },
  { value = "uchar", data = [4] },
]
offset = [248]
+++*/
kernel void k(global int *out, uchar limit) {
    if ((uchar)get_global_id(0) < limit) out[get_local_id(0)] = 1;
}
