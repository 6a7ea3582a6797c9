/*+++
title = "Two hundred launches queued without a wait all run in order"
about = """
An in-order queue holds any number of commands, and each sees what the one before it wrote."""
spec = "OpenCL API: Command-Queues; OpenCL API: Executing Kernels"
tags = ["queue"]

[[launch]]
kernel = "k"
global = [4]
local = [4]
args = [
  { buffer = "int", data = [0, 1, 2, 3], expect = [200, 201, 202, 203] },
]
repeat = 200
+++*/
kernel void k(global int *v) {
    v[get_global_id(0)]++;
}
