/*+++
title = "A copy from a sub-buffer to an image starts at the sub-buffer's origin"
about = """
The sub-buffer is the second of four parts of its parent, so an origin that is dropped or \
added twice shows."""
spec = "OpenCL API: Copying Between Image and Buffer Objects; OpenCL API: Creating Buffer Objects"
tags = ["sub-buffer", "image", "copy"]
requires.opencl = "1.2"
+++*/
#include "host.h"

int main(void) {
    start();
    need(DEVICE_INFO(cl_bool, CL_DEVICE_IMAGE_SUPPORT), "images");
    size_t alignment = DEVICE_INFO(cl_uint, CL_DEVICE_MEM_BASE_ADDR_ALIGN) / 8;
    size_t part = alignment > 4096 ? alignment : 4096, count = part / sizeof(cl_uint);
    /* Each of the parent's four parts holds its own number, from 1 to 4. */
    cl_uint *values = malloc(4 * part);
    need(values != NULL, "more host memory");
    for (size_t i = 0; i < 4 * count; i++) values[i] = 1 + i / count;
    cl_mem parent = CREATE(clCreateBuffer, context, CL_MEM_COPY_HOST_PTR, 4 * part, values);
    cl_buffer_region second = {part, part};
    cl_mem source = CREATE(clCreateSubBuffer, parent, 0, CL_BUFFER_CREATE_TYPE_REGION, &second);
    cl_image_format format = {CL_RGBA, CL_UNSIGNED_INT8};
    cl_image_desc shape = {.image_type = CL_MEM_OBJECT_IMAGE2D, .image_width = 8,
                           .image_height = 8};
    cl_mem image = CREATE(clCreateImage, context, CL_MEM_READ_WRITE, &format, &shape, NULL);
    size_t origin[3] = {0, 0, 0}, region[3] = {8, 8, 1};
    CHECK(clEnqueueCopyBufferToImage(queue, source, image, 0, origin, region, 0, NULL, NULL));
    cl_uint pixels[ITEMS] = {0};
    CHECK(clEnqueueReadImage(queue, image, CL_TRUE, origin, region, 0, 0, pixels, 0, NULL, NULL));
    expect_values(pixels, 2, "the image");
    pass();
}
