/*+++
title = "A store through a constant pointer is refused"
about = "The specification demands a compile-time error."
spec = "OpenCL C: __constant"
tags = ["address-space"]
build.expect = "error"
+++*/
kernel void k(constant int *table) {
    table[0] = 1;
}
