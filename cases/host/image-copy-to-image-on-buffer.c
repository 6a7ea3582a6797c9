/*+++
title = "A row of a 2-D image is copied to a 1-D image on a buffer"
about = """
Images of any two kinds may be copied if their formats are the same. The buffer then shows the \
row."""
spec = "OpenCL API: Reading, Writing and Copying Image Objects; OpenCL API: Image Descriptor"
tags = ["image", "copy"]
requires.opencl = "1.2"
+++*/
#include "host.h"

int main(void) {
    start();
    need(DEVICE_INFO(cl_bool, CL_DEVICE_IMAGE_SUPPORT), "images");
    cl_image_format format = {CL_RGBA, CL_UNSIGNED_INT8};
    cl_uint rows[2][ITEMS];
    set_values(rows[0], 3);
    set_values(rows[1], 0x07070707);
    cl_image_desc flat = {.image_type = CL_MEM_OBJECT_IMAGE2D, .image_width = ITEMS,
                          .image_height = 2};
    cl_mem source = CREATE(clCreateImage, context, CL_MEM_COPY_HOST_PTR, &format, &flat, rows);
    cl_mem buffer = buffer_of(0);
    cl_image_desc line = {.image_type = CL_MEM_OBJECT_IMAGE1D_BUFFER, .image_width = ITEMS,
                          .buffer = buffer};
    cl_mem target = CREATE(clCreateImage, context, 0, &format, &line, NULL);
    size_t from[3] = {0, 1, 0}, to[3] = {0, 0, 0}, region[3] = {ITEMS, 1, 1};
    CHECK(clEnqueueCopyImage(queue, source, target, from, to, region, 0, NULL, NULL));
    CHECK(clFinish(queue));
    expect_buffer(queue, buffer, 0x07070707);
    pass();
}
