/*+++
title = "64-bit atom_min and atom_max respect the sign of their type"
about = "-1 is the least long offered and the greatest ulong."
spec = "OpenCL C: Legacy 64-Bit Atomic Extensions"
tags = ["atomics"]
requires.extensions = ["cl_khr_int64_extended_atomics"]

[[launch]]
kernel = "k"
global = [2]
args = [
  { buffer = "long", data = [-1, 1099511627776] },
  { buffer = "long", data = [5, 5], expect = [-1, 1099511627776] },
  { buffer = "ulong", data = [5, 5], expect = [5, "0xffffffffffffffff"] },
]
+++*/
#pragma OPENCL EXTENSION cl_khr_int64_extended_atomics : enable
kernel void k(global const long *in, global long *s, global ulong *u) {
    long x = in[get_global_id(0)];
    atom_min(s, x);
    atom_max(s + 1, x);
    atom_min(u, (ulong)x);
    atom_max(u + 1, (ulong)x);
}
