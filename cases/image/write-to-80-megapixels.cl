/*+++
title = "The right half of an 80-megapixel float image is written"
about = "On ROCm, the right half of such a raw picture was reported to come out wrong; smaller ones were fine."
spec = "OpenCL C: Built-in Image Write Functions"
tags = ["write", "limit"]
refs = ["https://github.com/darktable-org/darktable/issues/19491"]
requires.limits = { image_support = 1, max_mem_alloc_size = 400000000 }

[[launch]]
kernel = "k"
global = [10368, 7776]
args = [{ image = "float", order = "r", size = [10368, 7776], expect = { repeat = [1, 2] } }]
+++*/
kernel void k(write_only image2d_t out) {
    int2 at = (int2)(get_global_id(0), get_global_id(1));
    write_imagef(out, at, (float4)(1 + (at.x & 1)));
}
