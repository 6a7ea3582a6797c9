/*+++
title = "write_imagei clamps values that an 8-bit channel cannot hold"
about = "The conversion is convert_char_sat, not a truncation."
spec = "OpenCL C: Conversion Rules for Signed and Unsigned Integer Channel Data Types"
tags = ["write", "conversion"]
requires.limits = { image_support = 1 }

[[launch]]
kernel = "k"
global = [1]
args = [
  { image = "signed_int8", size = [1, 1], expect = [127, -128, -5, 127] },
  { value = "int", data = [300, -300, -5, 128] },
]
+++*/
kernel void k(write_only image2d_t image, int4 colour) {
    write_imagei(image, (int2)(0, 0), colour);
}
