/*+++
title = "A swizzle that names a lane twice cannot be assigned to"
about = "It is not an l-value."
spec = "OpenCL C: Vector Components"
tags = ["vector"]
build.expect = "error"
+++*/
kernel void k(global int4 *v) {
    int4 x = *v;
    x.xx = (int2)(1, 2);
    *v = x;
}
