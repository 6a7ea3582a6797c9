/*+++
title = "write_imagef stores a NaN as 0 in a normalised channel"
about = """
The conversion is that of convert_uchar_sat_rte. The specification calls that method preferred, so \
another value is only a weakness."""
spec = "OpenCL C: Converting Floating-Point Values to Normalized Integer Channel Data Types"
tags = ["write", "conversion", "weakness"]
requires.limits = { image_support = 1 }

[[launch]]
kernel = "k"
global = [1]
args = [
  { buffer = "float4", data = [nan, 1, 0, nan] },
  { image = "unorm_int8", size = [1, 1], expect = [0, 255, 0, 0] },
]
+++*/
kernel void k(global const float4 *colour, write_only image2d_t image) {
    write_imagef(image, (int2)(0, 0), *colour);
}
