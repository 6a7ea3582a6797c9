/*+++
title = "A private array of int4 lies at a multiple of 16 bytes after one of three chars"
about = """
A misplaced array can crash an aligned store. Its address goes through a volatile variable, so the \
compiler cannot answer from the type alone."""
spec = "OpenCL C: Alignment of Types"
tags = ["alignment", "private-memory"]

[[launch]]
kernel = "k"
global = [1]
args = [
  { buffer = "int", data = [1, 7], expect = [22, 0] },
]
+++*/
kernel void k(global int *v) {
    char narrow[3] = {1, 2, 3};
    int4 wide[2] = {(int4)(10), (int4)(20)};
    volatile size_t address = (size_t)wide;
    v[1] = address % 16;
    v[0] = narrow[v[0]] + wide[v[0]].s0;
}
