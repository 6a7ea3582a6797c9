/*+++
title = "A barrier in an arm of a switch that nobody takes does nothing"
about = "The only work-item has the id 0, and no arm has that label."
spec = "OpenCL C: Synchronization Functions; C99 §6.8.4.2 The switch statement"
tags = ["barrier", "branch", "generated"]
launch = [{ kernel = "k", global = [1], local = [1], args = [{ buffer = "uint", len = 1, expect = [32254] }] }]
+++*/
kernel void k(global uint *out) {
    uint v = 32254u;
    switch ((uint)get_local_id(0)) {
    case 1: v = 0u; break;
    case 2: barrier(CLK_LOCAL_MEM_FENCE);
    }
    out[get_global_id(0)] = v;
}
