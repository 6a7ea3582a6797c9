/*+++
title = "Kernels and functions may have names that mean something to an assembler"
about = """
WARP_SZ is a constant in PTX, and rax and s0 are registers of x86 and AMD GPUs. None is reserved \
in OpenCL C, so a compiler must rename or quote them."""
spec = "OpenCL C: Keywords; C99 §6.4.2 Identifiers"
tags = ["names"]

[[launch]]
kernel = "rax"
global = [1]
args = [
  { buffer = "int", data = [1], expect = [66] },
]
+++*/
__attribute__((noinline)) int WARP_SZ(int x) {
    return x + 32;
}

__attribute__((noinline)) int s0(int x) {
    return x * 2;
}

kernel void rax(global int *v) {
    v[0] = s0(WARP_SZ(v[0]));
}
