/*+++
title = "A uint4 added into a uint is refused"
about = """
The mixed operation of the radix sort of 2010, the other way round: a scalar widens to a vector, \
but a vector never narrows."""
spec = "OpenCL C: Implicit Conversions"
tags = ["forum-2010", "vector"]
build.expect = "error"
+++*/
kernel void k(global const uint4 *v, global uint *total) {
    *total += v[0];
}
