/*+++
title = "A write to a BGRA image swaps the channels and clamps each to 0..255"
about = """
Red is above 1 and green below 0. A rounding of 0.2 * 255 may be 0.6 off, which still leaves \
only 51."""
spec = "OpenCL C: Converting Floating-Point Values to Normalized Integer Channel Data Types"
tags = ["write", "channel-order"]
requires.limits = { image_support = 1 }

[[launch]]
kernel = "k"
global = [1]
args = [
  { image = "unorm_int8", size = [1, 1], order = "bgra", expect = [51, 0, 255, 255] },
  { value = "float", data = [7, -3, 0.2, 1] },
]
+++*/
kernel void k(write_only image2d_t image, float4 colour) {
    write_imagef(image, (int2)(0, 0), colour);
}
