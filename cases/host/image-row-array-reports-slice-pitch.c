/*+++
title = "A 1-D image array reports a slice pitch that holds one layer"
about = """
Only images without layers or slices report zero. Any padding passes."""
spec = "OpenCL API: Image Object Queries"
tags = ["image", "query", "pitch"]
requires.opencl = "1.2"
+++*/
#include "host.h"

int main(void) {
    start();
    need(DEVICE_INFO(cl_bool, CL_DEVICE_IMAGE_SUPPORT), "images");
    cl_image_format format = {CL_RGBA, CL_UNSIGNED_INT8};
    cl_image_desc shape = {.image_type = CL_MEM_OBJECT_IMAGE1D_ARRAY, .image_width = 8,
                           .image_array_size = 4};
    cl_mem image = CREATE(clCreateImage, context, CL_MEM_READ_ONLY, &format, &shape, NULL);
    size_t pitch = 0;
    CHECK(clGetImageInfo(image, CL_IMAGE_SLICE_PITCH, sizeof pitch, &pitch, NULL));
    expect(pitch >= 32, "layers of 32 bytes have a slice pitch of %zu", pitch);
    pass();
}
