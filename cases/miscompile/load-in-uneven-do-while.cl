/*+++
title = "A value that is loaded in a loop outlasts it for a work-item that leaves early"
about = "Work-item 1 makes three rounds, and work-item 0 makes four."
spec = "C99 §6.8.5.2 The do statement"
tags = ["loop", "generated"]

[[launch]]
kernel = "k"
global = [2]
local = [2]
args = [
  { buffer = "uint", data = [1, 2] },
  { buffer = "uint", data = [1, 2], expect = [1, 2] },
]
+++*/
kernel void k(global uint *in, global uint *out) {
    uint i = 0u;
    uint v = 0u;
    i = (uint)get_local_id(0);
    do {
        v = in[get_global_id(0)];
    } while ((i += 2u) < 7u);
    out[get_global_id(0)] = v;
}
