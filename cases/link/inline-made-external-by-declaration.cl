/*+++
title = "An inline function with an extern declaration has a body when it is not inlined"
about = """
One declaration with extern turns an inline definition into the external one, so the call links \
even without optimisation."""
spec = "C99 §6.7.4 Function specifiers"
tags = ["inline"]
refs = [
  "https://github.com/darktable-org/darktable/pull/9359",
  "https://github.com/jrprice/Oclgrind/issues/142",
]
requires.opencl = "1.2"
build.option_sets = ["", "-cl-opt-disable"]

[[launch]]
kernel = "k"
global = [1]
args = [
  { buffer = "int", data = [6], expect = [36] },
]
+++*/
inline int square(int x) {
    return x * x;
}

extern int square(int x);

kernel void k(global int *v) {
    v[0] = square(v[0]);
}
