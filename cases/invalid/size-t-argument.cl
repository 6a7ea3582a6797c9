/*+++
title = "A size_t kernel argument is refused"
about = "Its size may differ between host and device, so the language forbids it."
spec = "OpenCL C: Restrictions"
tags = ["arguments"]
requires.opencl = "1.2"
build.expect = "error"
+++*/
kernel void k(global int *out, size_t n) {
    out[0] = n;
}
