/*+++
title = "A query for two image formats writes only two"
about = """
The device has more formats than the list is said to hold. The memory behind the list must \
stay as it was."""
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
    CHECK(clGetSupportedImageFormats(context, CL_MEM_READ_ONLY, type, 2, formats, NULL));
    for (cl_uint i = 2; i < total; i++)
        expect(formats[i].image_channel_order == 0, "the query wrote past the end of the list");
    pass();
}
