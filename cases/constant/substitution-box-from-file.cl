/*+++
title = "A byte table from an included file is indexed by the lanes of a vector"
about = """
Ciphers look up each byte of a word in a constant box, and vectorisers turn that into a gather \
of bytes. Entry n of the box is (7 * n + 3) mod 256, and the indices include both ends."""
spec = "OpenCL C: __constant; C99 §6.10.2 Source file inclusion"
tags = ["table", "include"]

[[launch]]
kernel = "k"
global = [2]
args = [
  { buffer = "uchar4", data = [0, 1, 127, 128, 129, 200, 254, 255], expect = [3, 10, 124, 131, 138, 123, 245, 252] },
]
+++*/
constant uchar box[256] = {
#include "substitution-box.inc"
};

kernel void k(global uchar4 *v) {
    uchar4 x = v[get_global_id(0)];
    v[get_global_id(0)] = (uchar4)(box[x.x], box[x.y], box[x.z], box[x.w]);
}
