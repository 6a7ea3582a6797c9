/*+++
title = "A radix sort full of barriers sorts again and again"
about = """
The valid form of a sort that locked a computer after its first run in 2010: the kernel owns the \
local memory and lends it to the scan. Each of ten rounds shuffles two groups of the keys 0 to \
31 and sorts them."""
spec = "OpenCL C: Synchronization Functions"
tags = ["forum-2010", "barrier", "sort-and-scan"]
repeat = 10

[buffers]
keys = { type = "uint", len = 64, data = { repeat = [
    0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18, 19, 20, 21, 22, 23, 24, 25,
    26, 27, 28, 29, 30, 31,
  ] } }

[[launch]]
kernel = "shuffle_keys"
global = [64]
args = [
  { use = "keys" },
]

[[launch]]
kernel = "sort"
global = [64]
local = [32]
args = [
  { use = "keys" },
]

[[read]]
buffer = "keys"
expect = { repeat = [
    0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18, 19, 20, 21, 22, 23, 24, 25,
    26, 27, 28, 29, 30, 31,
  ] }
+++*/
uint scan(local uint *sums, uint flag, uint *total) {
    int me = get_local_id(0);
    sums[me] = flag;
    for (int gap = 1; gap < 32; gap *= 2) {
        barrier(CLK_LOCAL_MEM_FENCE);
        uint left = me >= gap ? sums[me - gap] : 0;
        barrier(CLK_LOCAL_MEM_FENCE);
        sums[me] += left;
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    uint before = sums[me] - flag;
    *total = sums[31];
    barrier(CLK_LOCAL_MEM_FENCE);
    return before;
}

kernel void sort(global uint *keys) {
    local uint sums[32], moved[32];
    int me = get_local_id(0);
    uint key = keys[get_global_id(0)];
    for (int bit = 0; bit < 5; bit++) {
        uint zero = !(key >> bit & 1), zeros;
        uint before = scan(sums, zero, &zeros);
        moved[zero ? before : zeros + me - before] = key;
        barrier(CLK_LOCAL_MEM_FENCE);
        key = moved[me];
    }
    keys[get_global_id(0)] = key;
}

kernel void shuffle_keys(global uint *keys) {
    keys[get_global_id(0)] = (keys[get_global_id(0)] * 13 + 7) % 32;
}
