/*+++
title = "Two units may give one struct tag different members"
about = """
A tag has no linkage, so a linker that merges types by name must keep these apart. The other \
unit yields 7 + 9, and this one 100 + 2."""
spec = "C99 §6.2.2 Linkages of identifiers; C99 §6.2.7 Compatible type and composite type"
tags = ["units", "struct"]
requires.opencl = "1.2"
build.via = "link"
build.option_sets = ["", "-cl-opt-disable"]
build.units = ['''
struct node {
    char tag;
    int4 payload;
};

int theirs(int x) {
    struct node n = {9, (int4)(x)};
    return n.payload.w + n.tag;
}
''']

[[launch]]
kernel = "k"
global = [1]
args = [
  { buffer = "int", data = [7, 0], expect = [16, 102] },
]
+++*/
struct node {
    int first, second;
};

int theirs(int x);

kernel void k(global int *v) {
    struct node n = {100, 2};
    v[0] = theirs(v[0]);
    v[1] = n.first + n.second;
}
