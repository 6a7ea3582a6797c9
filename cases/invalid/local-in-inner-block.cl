/*+++
title = "A local array in an inner block of a kernel is refused"
about = "Local variables belong in the outermost block of a kernel."
spec = "OpenCL C: __local"
tags = ["address-space"]
requires.opencl = "1.2"
build.expect = "error"
+++*/
kernel void k(global int *out) {
    if (out[0]) {
        local int box[2];
        box[0] = 1;
        out[1] = box[0];
    }
}
