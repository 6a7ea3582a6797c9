/*+++
title = "A SPIR-V module with a local array and a constant table survives the binary round trip"
about = """
In SPIR-V both are variables of the module, which a driver must tell apart. The table comes out \
reversed. The module is the source below, compiled by Clang 15 for spir64 and translated to \
SPIR-V 1.0 by llvm-spirv."""
spec = "OpenCL API: Creating Program Objects"
tags = ["spirv", "binary", "local-memory"]
requires.limits = { address_bits = 64 }
build.via = "spirv"
build.spirv = { file = "spirv-local-array-then-reloads.spv" }
build.reload = true

[[launch]]
kernel = "k"
global = [4]
local = [4]
args = [
  { buffer = "int", len = 4, expect = [7, 5, 3, 2] },
]
+++*/
constant int primes[4] = {2, 3, 5, 7};

kernel void k(global int *out) {
    local int box[4];
    size_t me = get_local_id(0);
    box[me] = primes[me];
    barrier(CLK_LOCAL_MEM_FENCE);
    out[me] = box[3 - me];
}
