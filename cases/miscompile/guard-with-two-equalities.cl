/*+++
title = "A guard that tests the id for equality twice builds"
about = "Only the id 26 would get past the return, and the range has no such id."
spec = "OpenCL C: Work-Item Functions; C99 §6.5.14 Logical OR operator"
tags = ["guard", "vectoriser", "generated"]
launch = [{ kernel = "k", global = [2], local = [2], args = [{ buffer = "uint", len = 1, expect = [0] }] }]
+++*/
kernel void k(global uint *out) {
    if (((uint)get_global_id(0) != 26u) || (278u == (uint)get_global_id(0))) return;
    out[get_global_id(0)] = 0u;
}
