/*+++
title = "A fill clamps an unsigned colour of 2^31 or more to the top of an 8-bit channel"
about = """
The colour of an unsigned image is unsigned, so a value with its top bit set is large and not \
negative."""
spec = "OpenCL API: Filling Image Objects; OpenCL C: Conversion Rules for Signed and Unsigned Integer Channel Data Types"
tags = ["image", "fill"]
requires.opencl = "1.2"
+++*/
#include "host.h"

int main(void) {
    start();
    need(DEVICE_INFO(cl_bool, CL_DEVICE_IMAGE_SUPPORT), "images");
    cl_image_format format = {CL_RGBA, CL_UNSIGNED_INT8};
    cl_image_desc shape = {.image_type = CL_MEM_OBJECT_IMAGE2D, .image_width = 4,
                           .image_height = 4};
    cl_mem image = CREATE(clCreateImage, context, CL_MEM_READ_WRITE, &format, &shape, NULL);
    size_t origin[3] = {0, 0, 0}, region[3] = {1, 1, 1};
    _Alignas(16) cl_uint colour[4] = {5, 300, 0x80000000u, 0xffffffffu};
    CHECK(clEnqueueFillImage(queue, image, colour, origin, region, 0, NULL, NULL));
    cl_uchar pixel[4] = {0}, wanted[4] = {5, 255, 255, 255};
    CHECK(clEnqueueReadImage(queue, image, CL_TRUE, origin, region, 0, 0, pixel, 0, NULL, NULL));
    for (int i = 0; i < 4; i++)
        expect(pixel[i] == wanted[i], "channel %d holds %d, not %d", i, pixel[i], wanted[i]);
    pass();
}
