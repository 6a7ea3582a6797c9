/*+++
title = "Hand-written tests for unsigned overflow give the right answer"
about = """
Optimisers replace them by saturating and overflow intrinsics. Unsigned arithmetic wraps, so all \
are defined."""
spec = "C99 §6.2.5 Types"
tags = ["integer", "optimiser"]

[[launch]]
kernel = "k"
global = [2]
args = [
  { buffer = "uint2", data = [4000000000, 500000000, 3, 5] },
  { buffer = "uint", len = 6, expect = [4294967295, 3500000000, 1, 8, 0, 0] },
]

[[workaround]]
name = "no optimisation"
options = "-cl-opt-disable"
+++*/
kernel void k(global const uint2 *in, global uint *out) {
    size_t i = get_global_id(0);
    uint a = in[i].x, b = in[i].y;
    out[3 * i] = a + b < a ? UINT_MAX : a + b;
    out[3 * i + 1] = a > b ? a - b : 0;
    out[3 * i + 2] = a != 0 && a * b / a != b;
}
