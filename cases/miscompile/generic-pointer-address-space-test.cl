/*+++
title = "to_global, to_local and to_private give a generic pointer its address space back"
about = """
Each returns the pointer if it can cast it, and otherwise NULL. A device with one flat memory \
can cast any pointer, so only the cast to the pointer's own address space is checked."""
spec = "OpenCL C: Address Space Qualifier Functions"
tags = ["address-space"]
requires.extensions = ["__opencl_c_generic_address_space"]
build.options = "-cl-std=CL3.0"
requires.opencl = "3.0"

[[launch]]
kernel = "k"
global = [1]
local = [1]
args = [
  { buffer = "int", len = 3, expect = [1, 2, 4] },
]
+++*/
int where(int *p) {
    return (to_global(p) != NULL) + 2 * (to_local(p) != NULL) + 4 * (to_private(p) != NULL);
}

kernel void k(global int *out) {
    local int shared;
    int mine;
    out[0] = where(out) & 1;
    out[1] = where(&shared) & 2;
    out[2] = where(&mine) & 4;
}
