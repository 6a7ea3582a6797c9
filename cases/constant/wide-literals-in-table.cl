/*+++
title = "64-bit constants keep their upper halves and signs in a table"
about = """
Hash functions keep their round constants this way. An unsuffixed hexadecimal literal takes the \
first type that holds it, so 0x80000000 is unsigned and is not sign-extended."""
spec = "OpenCL C: Built-in Scalar Data Types; OpenCL C: Initialization"
tags = ["table", "literal"]

[[launch]]
kernel = "k"
global = [4]
args = [
  { buffer = "ulong", len = 4, expect = [
    "0xffffffffffffffff", "0x80000000", "0x8000000000000000", "0x123456789abcdef0",
  ] },
]
+++*/
constant ulong words[4] = {-1, 0x80000000, 1UL << 63, 0x123456789abcdef0};

kernel void k(global ulong *out) {
    out[get_global_id(0)] = words[get_global_id(0)];
}
