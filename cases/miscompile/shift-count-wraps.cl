/*+++
title = "A shift uses only the low bits of its count"
about = """
Unlike C, OpenCL C defines shifts by the width or more. A scalar uchar is promoted to 32 bits \
first, and a vector of them is not."""
spec = "OpenCL C: Shift Operators"
tags = ["integer", "vector"]
build.option_sets = ["", "-cl-opt-disable"]

[[launch]]
kernel = "k"
global = [1]
args = [
  { buffer = "uint", data = [33, 9] },
  { buffer = "uint", len = 4, expect = [2, 512, 2, 2] },
]
+++*/
kernel void k(global const uint *n, global uint *out) {
    uchar one = 1;
    out[0] = 1u << n[0];
    out[1] = one << n[1];
    out[2] = ((uchar2)(one) << (uchar2)((uchar)n[1])).y;
    out[3] = 1u << 33;
}
