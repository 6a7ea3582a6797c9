/*+++
title = "A barrier on the first two trips only is valid when later trip counts differ"
about = """
Only the iterations on which some work-item executes the barrier must be executed by all; \
afterwards trip counts may differ. That is the wording of the unified specification; the 1.2 \
text is less clear."""
spec = "OpenCL C: Synchronization Functions"
tags = ["barrier", "loop", "locks-machine"]
refs = ["https://github.com/pocl/pocl/issues/1167"]
timeout = 8

[[launch]]
kernel = "k"
global = [16]
local = [8]
args = [
  { buffer = "int", len = 16, expect = [141, 183, 206, 210, 195, 161, 108, 36, 141, 183, 206, 210, 195, 161, 108, 36] },
]
+++*/
kernel void k(global int *out) {
    local int box[8];
    int me = get_local_id(0), sum = 0;
    for (int trip = 0; trip < me + 2; trip++) {
        if (trip == 0) box[me] = 10 * me;
        if (trip < 2) barrier(CLK_LOCAL_MEM_FENCE);
        sum += box[7 - me] + trip;
    }
    out[get_global_id(0)] = sum;
}
