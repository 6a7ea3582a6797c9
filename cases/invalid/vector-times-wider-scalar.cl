/*+++
title = "An integer vector times a float scalar is refused"
about = """
The second mistake in the radix sort of 2010 was a mixed vector and scalar operation. A scalar \
may not outrank the vector's element type."""
spec = "OpenCL C: Usual Arithmetic Conversions"
tags = ["forum-2010", "vector"]
build.expect = "error"
+++*/
kernel void k(global uint4 *v) {
    v[0] = v[0] * 0.5f;
}
