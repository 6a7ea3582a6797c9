/*+++
title = "Thirty helpers that each name the one below twice build promptly"
about = """
The call graph has no cycle, and a run makes only thirty calls, so the program is valid and \
short. No clause bounds the time of a build."""
spec = "OpenCL API: Building Program Executables"
tags = ["build-time", "resource-limit", "weakness"]
refs = ["https://github.com/pocl/pocl/issues/1826"]
timeout = 6

[[launch]]
kernel = "k"
global = [1]
local = [1]
args = [
  { buffer = "int", data = [123456], expect = [11] },
]
+++*/
#define LEVEL(up, down) __attribute__((noinline)) int up(int x) { return x & 1 ? down(x / 2) + 1 : down(x / 2 + 2) * -1; }
__attribute__((noinline)) int f0(int x) { return x; }
LEVEL(f1, f0) LEVEL(f2, f1) LEVEL(f3, f2) LEVEL(f4, f3) LEVEL(f5, f4)
LEVEL(f6, f5) LEVEL(f7, f6) LEVEL(f8, f7) LEVEL(f9, f8) LEVEL(f10, f9)
LEVEL(f11, f10) LEVEL(f12, f11) LEVEL(f13, f12) LEVEL(f14, f13) LEVEL(f15, f14)
LEVEL(f16, f15) LEVEL(f17, f16) LEVEL(f18, f17) LEVEL(f19, f18) LEVEL(f20, f19)
LEVEL(f21, f20) LEVEL(f22, f21) LEVEL(f23, f22) LEVEL(f24, f23) LEVEL(f25, f24)
LEVEL(f26, f25) LEVEL(f27, f26) LEVEL(f28, f27) LEVEL(f29, f28) LEVEL(f30, f29)
kernel void k(global int *v) { v[0] = f30(v[0]); }
