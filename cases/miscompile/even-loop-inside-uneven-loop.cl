/*+++
title = "A loop of fixed length can stand in a loop whose length differs between work-items"
about = "Work-items 0 and 1 make one round of the outer loop, so they store the value from before the inner one. There is no barrier."
spec = "C99 §6.8.5 Iteration statements"
tags = ["loop", "generated"]
launch = [{ kernel = "k", global = [4], local = [4], args = [{ buffer = "float", len = 4, expect = [0.0, 0.0, -18.0, -18.0] }] }]
+++*/
kernel void k(global float *out) {
    uint i0 = 0u;
    float v = 0.0f;
    i0 = 0u;
    do {
        out[get_global_id(0)] = v;
        for (uint i1 = 0u; i1 < 2u; ++i1) v = -18.0f;
    } while ((++i0) < (uint)get_local_id(0));
}
