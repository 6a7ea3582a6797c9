/*+++
title = "A SPIR-V module whose kernel calls a function builds and runs"
about = """
The plainest module: each element is tripled and raised by 1. It is the source below, compiled \
by Clang 15 for spir64 and translated to SPIR-V 1.0 by llvm-spirv."""
spec = "OpenCL API: Creating Program Objects; OpenCL API: Building Program Executables"
tags = ["spirv"]
requires.limits = { address_bits = 64 }
build.via = "spirv"
build.spirv = { file = "spirv-calls-helper.spv" }

[[launch]]
kernel = "k"
global = [3]
args = [
  { buffer = "int", data = [1, 2, 3], expect = [4, 7, 10] },
]
+++*/
__attribute__((noinline)) int next(int x) {
    return 3 * x + 1;
}

kernel void k(global int *v) {
    v[get_global_id(0)] = next(v[get_global_id(0)]);
}
