/*+++
title = "An int4 plus a float4 is refused"
about = """
There are no implicit conversions between vector types, though a C compiler may reinterpret one \
as the other."""
spec = "OpenCL C: Implicit Conversions"
tags = ["vector"]
build.expect = "error"
+++*/
kernel void k(global float4 *f, global const int4 *i) {
    f[0] = f[0] + i[0];
}
