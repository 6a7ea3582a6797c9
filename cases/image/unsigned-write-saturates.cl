/*+++
title = "write_imageui clamps a value of 2^31 or more to the top of a 16-bit channel"
about = "The conversion is convert_ushort_sat of a uint, which must not be read as a negative int."
spec = "OpenCL C: Conversion Rules for Signed and Unsigned Integer Channel Data Types"
tags = ["write", "conversion"]
requires.limits = { image_support = 1 }

[[launch]]
kernel = "k"
global = [1]
args = [
  { image = "unsigned_int16", size = [1, 1], expect = [65535, 65535, 65535, 7] },
  { value = "uint", data = [2147483648, 4294967295, 65536, 7] },
]
+++*/
kernel void k(write_only image2d_t image, uint4 colour) {
    write_imageui(image, (int2)(0, 0), colour);
}
