/*+++
title = "Each launch prints its own output once"
about = """
A finished kernel's output is flushed. A short line after a long one, and then silence, show a \
buffer that was not cleared."""
spec = "OpenCL C: printf Output Synchronization"
tags = ["host-steps"]
refs = ["https://github.com/ROCm/rocm-systems/pull/1105"]
requires.opencl = "1.2"
repeat = 2

[[launch]]
kernel = "k"
global = [1]
args = [
  { value = "int", data = [2] },
]
stdout = "line 0 of 2\nline 1 of 2\n"

[[launch]]
kernel = "k"
global = [1]
args = [
  { value = "int", data = [1] },
]
stdout = "line 0 of 1\n"

[[launch]]
kernel = "k"
global = [1]
args = [
  { value = "int", data = [0] },
]
stdout = ""
+++*/
kernel void k(int n) {
    for (int i = 0; i < n; i++) printf("line %d of %d\n", i, n);
}
