/*+++
title = "rotate turns each lane of a uchar4 by its own count"
about = """
Counts of 0 and of the width or more are valid. Compilers replace rotate by a funnel shift."""
spec = "OpenCL C: Integer Functions"
tags = ["integer", "vector"]

[[launch]]
kernel = "k"
global = [1]
args = [
  { buffer = "uchar4", data = [129, 129, 129, 129], expect = [129, 3, 129, 12] },
  { buffer = "uchar4", data = [0, 1, 8, 11] },
]
+++*/
kernel void k(global uchar4 *v, global const uchar4 *by) {
    *v = rotate(*v, *by);
}
