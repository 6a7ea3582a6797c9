/*+++
title = "A radix sort whose scan declares local memory in a helper is refused"
about = """
The sort that locked a computer in 2010 was invalid in this way, and the compiler let it \
through. Only a kernel may declare a local variable. hang/radix-sort-repeated is the valid form."""
spec = "OpenCL C: __local; OpenCL C: Usage for Declaration Scopes and Variable Types"
tags = ["forum-2010", "address-space"]
build.expect = "error"
+++*/
uint scan(uint flag, uint *total) {
    local uint sums[32];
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
    local uint moved[32];
    int me = get_local_id(0);
    uint key = keys[get_global_id(0)];
    for (int bit = 0; bit < 5; bit++) {
        uint zero = !(key >> bit & 1), zeros;
        uint before = scan(zero, &zeros);
        moved[zero ? before : zeros + me - before] = key;
        barrier(CLK_LOCAL_MEM_FENCE);
        key = moved[me];
    }
    keys[get_global_id(0)] = key;
}
