/*+++
title = "A scan over several groups carries its sums from launch to launch"
about = """
Groups meet only at the end of a launch: one scans each block, one scans the totals in a smaller \
group, and one adds them back. Five rounds start from ones."""
spec = "OpenCL C: Synchronization Functions"
tags = ["forum-2010", "barrier", "sort-and-scan", "host-steps"]
repeat = 5

[buffers]
values = { type = "int", len = 128 }
totals = { type = "int", len = 8 }
grand = { type = "int", len = 1 }

[[write]]
buffer = "values"
data = { repeat = [1] }

[[launch]]
kernel = "scan"
global = [128]
local = [16]
args = [
  { use = "values" },
  { use = "totals" },
  { local = 64 },
]

[[launch]]
kernel = "scan"
global = [8]
local = [8]
args = [
  { use = "totals" },
  { use = "grand" },
  { local = 32 },
]

[[launch]]
kernel = "add"
global = [128]
local = [16]
args = [
  { use = "values" },
  { use = "totals" },
]

[[read]]
buffer = "values"
expect = { start = 0 }

[[read]]
buffer = "grand"
expect = [128]
+++*/
kernel void scan(global int *v, global int *totals, local int *t) {
    int me = get_local_id(0), n = get_local_size(0), mine = v[get_global_id(0)], sum = mine;
    for (int gap = 1; gap < n; gap *= 2) {
        t[me] = sum;
        barrier(CLK_LOCAL_MEM_FENCE);
        if (me >= gap) sum += t[me - gap];
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    v[get_global_id(0)] = sum - mine;
    if (me == n - 1) totals[get_group_id(0)] = sum;
}

kernel void add(global int *v, global const int *totals) {
    v[get_global_id(0)] += totals[get_group_id(0)];
}
