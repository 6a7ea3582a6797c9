/*+++
title = "write_imageui clamps 2^31 to 255 in an image with one 8-bit channel"
about = "A driver that clamps with a signed comparison takes the value for a negative one."
spec = "OpenCL C: Conversion Rules for Signed and Unsigned Integer Channel Data Types"
tags = ["write", "conversion"]
requires.limits = { image_support = 1 }

[[launch]]
kernel = "k"
global = [3]
args = [
  { buffer = "uint", data = [2147483648, 300, 7] },
  { image = "unsigned_int8", size = [3, 1], expect = [255, 255, 7], order = "r" },
]
+++*/
kernel void k(global const uint *v, write_only image2d_t image) {
    int i = get_global_id(0);
    write_imageui(image, (int2)(i, 0), (uint4)(v[i]));
}
