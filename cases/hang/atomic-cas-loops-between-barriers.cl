/*+++
title = "Compare-and-swap retry loops separated by barriers add up"
about = """
atomic_cmpxchg on local and global memory is atomic, and a retry loop may run a different number \
of times in each work-item."""
spec = "OpenCL C: OpenCL C 1.x Legacy Atomics; OpenCL C: Synchronization Functions"
tags = ["atomics", "barrier"]
refs = ["https://github.com/pocl/pocl/issues/1509"]
requires.opencl = "1.1"

[[launch]]
kernel = "k"
global = [12]
local = [12]
args = [
  { buffer = "int", len = 12, expect = [90, 90, 90, 90, 90, 90, 90, 90, 90, 90, 90, 90] },
]
+++*/
kernel void k(volatile global int *out) {
    volatile local int total;
    int me = get_local_id(0), seen;
    if (me == 0) total = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    do seen = atomic_or(&total, 0); while (atomic_cmpxchg(&total, seen, seen + 2) != seen);
    barrier(CLK_LOCAL_MEM_FENCE);
    do seen = atomic_or(&total, 0); while (atomic_cmpxchg(&total, seen, seen + me) != seen);
    barrier(CLK_LOCAL_MEM_FENCE);
    do seen = out[me]; while (atomic_cmpxchg(out + me, seen, total) != seen);
}
