/*+++
title = "mul_hi of ulongs gives the upper limb of a multiply-add"
about = """
mul_hi was reported to give wrong results from NVIDIA 470, in big-number arithmetic. This has that \
shape, and is not known to trigger it."""
spec = "OpenCL C: Integer Functions"
tags = ["integer"]
refs = ["https://github.com/filecoin-project/rust-fil-proofs/issues/1525"]

[[launch]]
kernel = "k"
global = [3]
args = [
  { buffer = "ulong", data = ["0xffffffffffffffff", "0x73eda753299d7d48", "0x100000000"] },
  { buffer = "ulong", data = ["0xffffffffffffffff", "0xfffffffeffffffff", "0x100000000"] },
  { buffer = "ulong", data = ["0xffffffffffffffff", "0xffffffffffffffff", "0xffffffffffffffff"], expect = ["0xffffffffffffffff", "0x73eda752b5afd5f5", "0x1"] },
]
+++*/
kernel void k(global const ulong *a, global const ulong *b, global ulong *carry) {
    size_t i = get_global_id(0);
    ulong low = a[i] * b[i] + carry[i];
    carry[i] = mul_hi(a[i], b[i]) + (low < carry[i]);
}
