/*+++
title = "A kernel runs in a group of 1024, or the launch is refused"
about = """
A benchmark launched every kernel at the device's largest group, and rusticl refused some. A \
kernel may have a lower limit than its device, so a clean refusal passes."""
spec = "OpenCL API: clEnqueueNDRangeKernel"
tags = ["limit", "ids"]
refs = ["https://github.com/krrishnarraj/clpeak/issues/183"]
requires.limits = { max_work_group_size = 1024 }

[expect]
errors = ["CL_INVALID_WORK_GROUP_SIZE", "CL_OUT_OF_RESOURCES"]
phase = "launch"
optional = true

[[launch]]
kernel = "k"
global = [1024]
local = [1024]
args = [
  { buffer = "int", len = 1024, expect = { start = 0 } },
]
+++*/
kernel void k(global int *v) {
    v[get_global_id(0)] = get_local_id(0);
}
