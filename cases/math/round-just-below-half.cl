/*+++
title = "round is right just below one half and above 2^23"
about = "Adding 0.5 and truncating gets both wrong. Halfway cases go away from zero."
spec = "OpenCL C: Math Functions"
tags = ["edge-case"]

[[launch]]
kernel = "k"
global = [4]
args = [
  { buffer = "float", data = ["0x1.fffffep-2", 8388609, 2.5, -2.5], expect = [0, 8388609, 3, -3] },
]
+++*/
kernel void k(global float *v) {
    v[get_global_id(0)] = round(v[get_global_id(0)]);
}
