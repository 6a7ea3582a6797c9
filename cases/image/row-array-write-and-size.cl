/*+++
title = "A write to a 1-D image array reaches its layer, and the array reports its size"
about = "Each pixel of three layers of two gets its coordinates and the two sizes."
spec = "OpenCL C: Built-in Image Write Functions; OpenCL C: Built-in Image Query Functions"
tags = ["array", "write", "query"]
requires.limits = { image_support = 1 }
requires.opencl = "1.2"

[[launch]]
kernel = "k"
global = [2, 3]
args = [
  { image = "signed_int32", size = [2, 3], kind = "1d-array", expect = [0, 0, 2, 3, 1, 0, 2, 3, 0, 1, 2, 3, 1, 1, 2, 3, 0, 2, 2, 3, 1, 2, 2, 3] },
]
+++*/
kernel void k(write_only image1d_array_t image) {
    int2 at = (int2)((int)get_global_id(0), (int)get_global_id(1));
    write_imagei(image, at, (int4)(at, get_image_width(image), (int)get_image_array_size(image)));
}
