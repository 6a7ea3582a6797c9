/*+++
title = "A copy from an image to a buffer starts at the given offset"
about = """
The image goes to the second of four parts of the buffer, and the others keep their values."""
spec = "OpenCL API: Copying Between Image and Buffer Objects"
tags = ["image", "copy"]
requires.opencl = "1.2"
+++*/
#include "host.h"

int main(void) {
    start();
    need(DEVICE_INFO(cl_bool, CL_DEVICE_IMAGE_SUPPORT), "images");
    cl_image_format format = {CL_RGBA, CL_UNSIGNED_INT8};
    cl_uint pixels[ITEMS], parts[4][ITEMS] = {{0}};
    set_values(pixels, 7);
    cl_image_desc shape = {.image_type = CL_MEM_OBJECT_IMAGE2D, .image_width = 8,
                           .image_height = 8};
    cl_mem image = CREATE(clCreateImage, context, CL_MEM_COPY_HOST_PTR, &format, &shape, pixels);
    cl_mem buffer = CREATE(clCreateBuffer, context, CL_MEM_COPY_HOST_PTR, sizeof parts, parts);
    size_t origin[3] = {0, 0, 0}, region[3] = {8, 8, 1};
    CHECK(clEnqueueCopyImageToBuffer(queue, image, buffer, origin, region, BYTES, 0, NULL, NULL));
    CHECK(clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, sizeof parts, parts, 0, NULL, NULL));
    expect_values(parts[1], 7, "the part at the offset");
    for (int i = 0; i < 4; i++)
        if (i != 1) expect_values(parts[i], 0, "another part");
    pass();
}
