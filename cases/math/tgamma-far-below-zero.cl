/*+++
title = "tgamma far below zero is tiny"
about = """
The true values are below 1e-60. A reflection formula whose denominator overflows must not return \
an infinity."""
spec = "OpenCL C: Relative Error as ULPs"
tags = ["accuracy"]

[[launch]]
kernel = "k"
global = [2]
args = [
  { buffer = "float", data = [-50.5, -101.25], expect = [0, 0], tolerance = 1e-37 },
]
+++*/
kernel void k(global float *v) {
    size_t i = get_global_id(0);
    v[i] = tgamma(v[i]);
}
