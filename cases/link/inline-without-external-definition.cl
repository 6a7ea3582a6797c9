/*+++
title = "A plain inline function is either inlined or reported missing by the build"
about = """
A plain inline definition provides no symbol, and the compiler may call the external one, which \
is absent. Many programs rely on it all the same. The build may fail, but one that succeeds must \
give a kernel that runs."""
spec = "C99 §6.7.4 Function specifiers; OpenCL API: Building Program Executables"
tags = ["undefined", "inline", "missing-symbol"]
refs = [
  "https://github.com/darktable-org/darktable/pull/9359",
  "https://github.com/jrprice/Oclgrind/issues/142",
]
build.expect = "either"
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

kernel void k(global int *v) {
    v[0] = square(v[0]);
}
