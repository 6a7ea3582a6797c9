/*+++
title = "Three nested loops whose stride doubles give a Hadamard transform"
about = """
ROCm was reported to miscompile a transform whose 64-bit stride is added to a 32-bit index. This \
has that shape, and is not known to trigger it."""
spec = "C99 §6.8.5.3 The for statement"
tags = ["loop", "optimiser"]
refs = ["https://github.com/ROCm/ROCm-OpenCL-Runtime/issues/115"]

[[launch]]
kernel = "k"
global = [1]
args = [
  { buffer = "float", data = [3, 1, 4, 1, 5, 9, 2, 6], expect = [31, -3, 5, -1, -13, 13, -7, -1] },
  { value = "ulong", data = [8] },
  { value = "ulong", data = [3] },
]
+++*/
kernel void k(global float *v, ulong size, ulong stages) {
    long stride = 1;
    for (uint stage = 0; stage < stages; stage++) {
        uint gap = stride;
        stride <<= 1;
        for (uint first = 0; first < gap; first++)
            for (uint i = first; i < size; i += stride) {
                float other = v[i + gap];
                v[i + gap] = v[i] - other;
                v[i] += other;
            }
    }
}
