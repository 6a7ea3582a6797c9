/*+++
title = "A global pointer passed for a local one is refused"
about = "The two address spaces are disjoint, also on a CPU where they are the same memory."
spec = "OpenCL C: Address Space Conversions"
tags = ["address-space"]
build.expect = "error"
+++*/
void clear(local int *p) {
    *p = 0;
}

kernel void k(global int *out) {
    clear(out);
}
