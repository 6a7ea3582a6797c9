/*+++
title = "A kernel that reaches 300 functions through a chain of calls links"
about = """
Source size alone, from the "Link failed" of 2010, with nothing that a compiler can drop as \
unused. Each function adds its own number, so the sum is 300 * 301 / 2 above the input."""
spec = "OpenCL API: Building Program Executables"
tags = ["forum-2010", "large-source"]
build.prepend = [
  "int add0(int x) { return x; }\n",
  { text = "int add{i}(int x) { return add{i-1}(x) + {i}; }\n", repeat = 300, from = 1 },
]

[[launch]]
kernel = "k"
global = [1]
args = [
  { buffer = "int", data = [7], expect = [45157] },
]
+++*/
kernel void k(global int *v) {
    v[0] = add300(v[0]);
}
