/*+++
title = "A local variable with an initialiser is refused"
about = "No work-item could be said to perform the store, so the language forbids it."
spec = "OpenCL C: Initialization"
tags = ["address-space"]
build.expect = "error"
+++*/
kernel void k(global int *out) {
    local int total = 5;
    out[0] = total;
}
