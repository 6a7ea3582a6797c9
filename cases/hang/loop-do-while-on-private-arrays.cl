/*+++
title = "A do-while loop whose exit depends on the work-item's id ends"
about = """
The loop's exit test is true after the first round for every work-item, so the kernel must \
finish and store its result."""
spec = "C99 §6.8.5 Iteration statements"
tags = ["loop"]
refs = ["https://github.com/pocl/pocl/issues/2027"]

[[launch]]
kernel = "k"
global = [16]
args = [
  { buffer = "int", len = 16, expect = [0, 0, 0, 0, 0, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1] },
]
+++*/
void wipe(ulong *const w, const ulong n) { for (ulong i = 0; i < n; ++i) w[i] = 0; }
void mix2(ulong *const p, ulong *const q, ulong *const to, const ulong n) { for (ulong i = 0; i < n; ++i) to[i] = p[i] ^ q[i]; }
kernel void k(global int *out) {
    ulong id = get_global_id(0), want[3], have[3];
    want[0] = id; want[1] = 0; want[2] = 0;
    do {
        wipe(have, 3);
        mix2(want, have, have, 3);
    } while (want[0] != have[0]);
    if (have[0] + have[1] > 4) out[id] = 1;
}
