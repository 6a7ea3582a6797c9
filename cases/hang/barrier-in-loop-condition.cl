/*+++
title = "A helper with barriers may be the condition of a loop"
about = """
The group votes on whether anyone has work left, and all get the same answer. The longest \
countdown is 5."""
spec = "OpenCL C: Synchronization Functions"
tags = ["barrier", "loop", "helper", "atomics"]
requires.opencl = "1.1"
build.option_sets = ["", "-cl-opt-disable"]

[[launch]]
kernel = "k"
global = [4]
local = [4]
args = [
  { buffer = "int", data = [2, 5, 0, 3], expect = [5, 5, 5, 5] },
]
+++*/
bool anyone(local int *votes, bool mine) {
    if (get_local_id(0) == 0) *votes = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    if (mine) atomic_inc(votes);
    barrier(CLK_LOCAL_MEM_FENCE);
    bool some = *votes > 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    return some;
}

kernel void k(global int *v) {
    local int votes;
    int left = v[get_local_id(0)], rounds = 0;
    while (rounds < 100 && anyone(&votes, left > 0)) {
        left--;
        rounds++;
    }
    v[get_local_id(0)] = rounds;
}
