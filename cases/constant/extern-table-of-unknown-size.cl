/*+++
title = "A table declared extern without a size is read from the unit that defines it"
about = """
An array of unknown size is compatible with the same array of any size, so the two declarations \
name one table."""
spec = "OpenCL C: Storage-Class Specifiers; C99 §6.2.7 Compatible type and composite type"
tags = ["table", "units"]
requires.opencl = "1.2"
build.via = "link"
build.units = ['''
constant int primes[3] = {2, 3, 5};
''']

[[launch]]
kernel = "k"
global = [3]
args = [
  { buffer = "int", len = 3, expect = [2, 3, 5] },
]
+++*/
extern constant int primes[];

kernel void k(global int *out) {
    out[get_global_id(0)] = primes[get_global_id(0)];
}
