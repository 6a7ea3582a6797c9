/*+++
title = "The event of an image fill has the type CL_COMMAND_FILL_IMAGE"
about = """
A profiler tells commands apart by this type."""
spec = "OpenCL API: Event Objects"
tags = ["event", "image", "query"]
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
    _Alignas(16) cl_uint colour[4] = {1, 2, 3, 4};
    cl_event done;
    CHECK(clEnqueueFillImage(queue, image, colour, origin, region, 0, NULL, &done));
    CHECK(clFinish(queue));
    cl_command_type type = 0;
    CHECK(clGetEventInfo(done, CL_EVENT_COMMAND_TYPE, sizeof type, &type, NULL));
    expect(type == CL_COMMAND_FILL_IMAGE, "the type is %#x, not %#x", type, CL_COMMAND_FILL_IMAGE);
    pass();
}
