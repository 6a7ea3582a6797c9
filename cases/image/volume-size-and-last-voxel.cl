/*+++
title = "A 3-D image reports its size and format, and has its last voxel in place"
about = "Channel n of the 3 by 2 by 2 image holds n."
spec = "OpenCL C: Built-in Image Query Functions; OpenCL C: Built-in Image Sampler-less Read Functions"
tags = ["query"]
requires.limits = { image_support = 1 }
requires.opencl = "1.2"

[[launch]]
kernel = "k"
global = [1]
args = [
  { image = "signed_int32", size = [3, 2, 2], data = [
    0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18, 19, 20, 21, 22, 23, 24, 25,
    26, 27, 28, 29, 30, 31, 32, 33, 34, 35, 36, 37, 38, 39, 40, 41, 42, 43, 44, 45, 46, 47,
  ] },
  { buffer = "int4", len = 3, expect = [3, 2, 2, 0, 44, 45, 46, 47, 1, 1, 0, 0] },
]
+++*/
kernel void k(read_only image3d_t image, global int4 *out) {
    out[0] = get_image_dim(image);
    out[1] = read_imagei(image, (int4)(2, 1, 1, 0));
    out[2] = (int4)(get_image_channel_order(image) == CLK_RGBA,
                    get_image_channel_data_type(image) == CLK_SIGNED_INT32, 0, 0);
}
