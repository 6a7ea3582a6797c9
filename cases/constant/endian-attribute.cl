/*+++
title = "A constant pointer with endian(device) reads the device's byte order"
about = """
endian is one of the specification's attributes for variables, and device is its default, so \
naming it changes nothing."""
spec = "OpenCL C: Specifying Attributes of Variables"
tags = ["attribute", "argument"]

[[launch]]
kernel = "k"
global = [2]
args = [
  { buffer = "uint", data = [16909060, 5] },
  { buffer = "uint", len = 2, expect = [16909060, 5] },
]
+++*/
kernel void k(constant uint *in, global uint *out) {
    constant uint *p __attribute__((endian(device))) = in;
    out[get_global_id(0)] = p[get_global_id(0)];
}
