/*+++
title = "A write to a read-only image is refused"
about = "write_imagef takes only images that may be written."
spec = "OpenCL C: Access Qualifiers; OpenCL C: Built-in Image Write Functions"
tags = ["image"]
requires.limits = { image_support = 1 }
build.expect = "error"
+++*/
kernel void k(read_only image2d_t image) {
    write_imagef(image, (int2)(0, 0), (float4)(1.0f));
}
