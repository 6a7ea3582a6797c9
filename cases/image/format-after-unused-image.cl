/*+++
title = "An image reports its own format when the image before it is unused"
about = "A compiler that drops the first argument must still find the second one's format."
spec = "OpenCL C: Built-in Image Query Functions"
tags = ["query", "arguments"]
requires.limits = { image_support = 1 }

[[launch]]
kernel = "k"
global = [1]
args = [
  { image = "unsigned_int8", size = [1, 1], data = [1, 2, 3, 4] },
  { image = "float", size = [2, 1], data = [1, 0, 0, 1, 2, 0, 0, 1] },
  { sampler = "nearest" },
  { buffer = "int", len = 2, expect = [2, 1] },
]
+++*/
kernel void k(read_only image2d_t unused, read_only image2d_t image, sampler_t s, global int *out) {
    out[0] = read_imagef(image, s, (int2)(1, 0)).x;
    out[1] = get_image_channel_data_type(image) == CLK_FLOAT;
}
