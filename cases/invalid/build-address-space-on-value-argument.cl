/*+++
title = "A by-value kernel argument in the constant address space is refused"
about = """
Function arguments are in the private address space; naming another one is a compile error."""
spec = "OpenCL C: Address Space Qualifiers"
tags = ["address-space"]
refs = ["https://github.com/intel/compute-runtime/issues/304"]
build.expect = "error"
+++*/
kernel void k(constant int2 pair, global int *out) { out[0] = pair.x; }
