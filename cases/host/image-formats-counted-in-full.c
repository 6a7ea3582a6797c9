/*+++
title = "The number of image formats is the full one, also when the list has room for two"
about = """
A program learns from this number that its list was too short."""
spec = "OpenCL API: Querying List of Supported Image Formats"
tags = ["image", "query"]
requires.opencl = "1.2"
+++*/
#include "host.h"

int main(void) {
    start();
    need(DEVICE_INFO(cl_bool, CL_DEVICE_IMAGE_SUPPORT), "images");
    cl_mem_object_type type = CL_MEM_OBJECT_IMAGE2D;
    cl_uint total = 0;
    CHECK(clGetSupportedImageFormats(context, CL_MEM_READ_ONLY, type, 0, NULL, &total));
    need(total > 2, "more than two image formats");
    /* There is room for every format, so a wrong driver damages nothing. */
    cl_image_format *formats = calloc(total, sizeof *formats);
    need(formats != NULL, "more host memory");
    cl_uint count = 0;
    CHECK(clGetSupportedImageFormats(context, CL_MEM_READ_ONLY, type, 2, formats, &count));
    expect(count == total, "the count is %u, not the number of supported formats", count);
    pass();
}
