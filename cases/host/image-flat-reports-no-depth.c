/*+++
title = "A 2-D image reports a depth and an array size of zero, whatever its descriptor held"
about = """
The descriptor's depth is only used for a 3-D image, and its array size only for an array. \
Both are 1 here, as many programs set them."""
spec = "OpenCL API: Image Descriptor; OpenCL API: Image Object Queries"
tags = ["image", "query"]
requires.opencl = "1.2"
+++*/
#include "host.h"

int main(void) {
    start();
    need(DEVICE_INFO(cl_bool, CL_DEVICE_IMAGE_SUPPORT), "images");
    cl_image_format format = {CL_RGBA, CL_UNSIGNED_INT8};
    cl_image_desc shape = {.image_type = CL_MEM_OBJECT_IMAGE2D, .image_width = 8, .image_height = 4,
                           .image_depth = 1, .image_array_size = 1};
    cl_mem image = CREATE(clCreateImage, context, CL_MEM_READ_ONLY, &format, &shape, NULL);
    size_t depth = 9, layers = 9;
    CHECK(clGetImageInfo(image, CL_IMAGE_DEPTH, sizeof depth, &depth, NULL));
    CHECK(clGetImageInfo(image, CL_IMAGE_ARRAY_SIZE, sizeof layers, &layers, NULL));
    expect(depth == 0 && layers == 0, "the depth is %zu and the array size %zu", depth, layers);
    pass();
}
