/*+++
title = "A program compiled with -cl-kernel-arg-info links and survives the binary round trip"
about = """
The option keeps the names of arguments, in records that the linker and the binary must carry \
along."""
spec = "OpenCL API: Options for Querying Kernel Argument Information; OpenCL API: Separate Compilation and Linking of Programs"
tags = ["options", "binary"]
requires.opencl = "1.2"
build.via = "link"
build.reload = true
build.options = "-cl-kernel-arg-info"

[[launch]]
kernel = "k"
global = [1]
args = [
  { buffer = "int", len = 1, expect = [6] },
  { value = "int", data = [5] },
]
+++*/
kernel void k(global int *restrict out, const int n) {
    out[0] = n + 1;
}
