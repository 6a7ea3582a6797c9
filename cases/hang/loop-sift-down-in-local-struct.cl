/*+++
title = "An open loop that walks a heap inside a local struct builds and runs"
about = "Each work-item follows child links in its own local struct until it leaves the array."
spec = "C99 §6.8.5 Iteration statements"
tags = ["loop"]
refs = ["https://github.com/intel/compute-runtime/issues/774"]

[[launch]]
kernel = "k"
global = [4]
local = [4]
args = [
  { buffer = "uint", len = 4, expect = [7, 7, 11, 11] },
  { value = "uint", data = [6] },
]

[[workaround]]
name = "no optimisation"
options = "-cl-opt-disable"
+++*/
typedef struct { uint used; uint slot[12]; } heap;
kernel void k(global uint *out, uint used) {
    local heap heaps[1][4];
    uint me = get_local_id(0);
    heaps[0][me].used = used + me;
    for (uint n = 0; n < 12; n++) heaps[0][me].slot[n] = n;
    for (uint row = 0; row < 1; row++) {
        local heap *h = &heaps[row][me];
        for (uint at = 0;;) {
            uint child = 2 * at + 1;
            if (child >= h->used) break;
            h->slot[at] = h->slot[child];
            at = child;
        }
    }
    out[me] = heaps[0][me].slot[0] + heaps[0][me].slot[1] + heaps[0][me].slot[3];
}
