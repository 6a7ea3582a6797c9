/*+++
title = "A kernel argument that points to private memory is refused"
about = "A pointer argument of a kernel must be global, constant or local."
spec = "OpenCL C: Restrictions"
tags = ["address-space", "arguments"]
build.expect = "error"
+++*/
kernel void k(private int *out) {
    out[0] = 1;
}
