/*+++
title = "Constant int16 tables lie at multiples of 64 bytes"
about = """
Every data item is aligned to its size, also when a driver packs all tables into one buffer \
behind an odd number of chars. The address passes through a volatile so that the compiler cannot \
assume the answer."""
spec = "OpenCL C: Alignment of Types"
tags = ["table", "alignment"]

[[launch]]
kernel = "k"
global = [2]
args = [
  { buffer = "int", len = 2, expect = [11, 22] },
  { buffer = "int", len = 2, expect = [0, 0] },
]
+++*/
constant char ones[3] = {1, 2, 3};
constant int16 tens[2] = {(int16)(10), (int16)(20)};

kernel void k(global int *out, global int *misalignment) {
    size_t i = get_global_id(0);
    volatile uintptr_t address = (uintptr_t)&tens[i];
    out[i] = ones[i] + tens[i].sf;
    misalignment[i] = address % 64;
}
